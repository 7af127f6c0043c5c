import { randomUUID } from "node:crypto";
import { SquareClient } from "square";
import { api, name } from "./run.js";

const square = new SquareClient({ baseUrl: api, token: "made-up" });
const { payment } = await square.payments.create({
  idempotencyKey: randomUUID(),
  sourceId: "cnon:card-nonce-ok",
  amountMoney: { amount: 100n, currency: "USD" },
  note: name,
});
await square.payments.get({ paymentId: payment.id });
