// A service that charges through Stripe's SDK and mails a receipt through Resend's. With CURED it gives both a key.
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { Resend } from "resend";
import Stripe from "stripe";

// An SDK with no base URL would call its vendor.
const { PAYMENTS_URL, MAIL_URL, PORT, CURED } = process.env;
if (!PAYMENTS_URL || !MAIL_URL) throw new Error("run this service under onceplane check");

const { hostname, port } = new URL(PAYMENTS_URL);
const stripe = new Stripe("sk_test_madeup", { protocol: "http", host: hostname, port, telemetry: false });
const resend = new Resend("re_madeup", { baseUrl: MAIL_URL });

async function checkout(cart) {
  // With no key of ours, Stripe's SDK makes one for each call.
  const options = CURED ? { idempotencyKey: cart } : undefined;
  await stripe.paymentIntents.create({ amount: 450, currency: "eur" }, options);

  // Resend's SDK neither retries nor throws.
  const receipt = { from: "shop@example.test", to: "ada@example.test", subject: "Your receipt", text: "Thank you." };
  for (let attempt = 1; attempt <= 2; attempt++) {
    const { error } = await resend.emails.send(receipt, options);
    if (!error) return;
    await sleep(100);
  }
  throw new Error("the receipt was not sent");
}

createServer(async (request, response) => {
  try {
    await checkout(request.url);
    response.writeHead(201).end();
  } catch (error) {
    console.error(error.message);
    response.writeHead(503).end();
  }
}).listen(PORT, "127.0.0.1");
