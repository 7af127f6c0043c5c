// A whole job, with the SDK's own pager. It prints what it has read from the API.
import { randomUUID } from "node:crypto";
import { SquareClient } from "square";
import { api } from "./run.js";

const square = new SquareClient({ baseUrl: api, token: "made-up" });
const charge = (amount) => ({ idempotencyKey: randomUUID(), sourceId: "cnon:card-nonce-ok", amountMoney: { amount, currency: "EUR" } });

const first = charge(100n);
const { payment, errors } = await square.payments.create(first);
console.log("paid", payment.amountMoney.amount, payment.amountMoney.currency, errors);
console.log("replayed", (await square.payments.create(first)).payment.id === payment.id);
await square.payments.create(charge(250n));

const { refund } = await square.refunds.refundPayment({ idempotencyKey: randomUUID(), paymentId: payment.id, amountMoney: { amount: 40n, currency: "EUR" } });
console.log("refunded", refund.amountMoney.amount, (await square.refunds.get({ refundId: refund.id })).refund.paymentId === payment.id);

for await (const listed of await square.payments.list({ limit: 1 })) console.log("listed", listed.amountMoney.amount);
