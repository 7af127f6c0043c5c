// A receiver that verifies each event with its vendor's library, and a sender that signs with the same.
//
//   node signed.js serve once|always   prints its URL; "always" handles an event however often it comes
//   node signed.js send standard|stripe
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const [command, variant] = process.argv.slice(2);
let secret = `whsec_${Buffer.from("a secret for the tests alone").toString("base64")}`;

// Each library is loaded only when it is used, since Stripe's is large.
const vendors = {
  async standard() {
    const { Webhook } = await import("standardwebhooks");
    return {
      sign(id, body, now = new Date()) {
        const timestamp = String(Math.floor(now / 1000));
        return { "webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": new Webhook(secret).sign(id, now, body) };
      },
      verify(body, headers) {
        new Webhook(secret).verify(body, headers);
        return headers["webhook-id"];
      },
    };
  },
  async stripe() {
    const { webhooks } = (await import("stripe")).default;
    return {
      sign: (_, payload) => ({ "stripe-signature": webhooks.generateTestHeaderString({ payload, secret }) }),
      verify: (body, headers) => webhooks.constructEvent(body, headers["stripe-signature"], secret).id,
    };
  },
};

const handled = new Set();
const counts = { credits: 0, forged: 0 };

async function receive(request, response) {
  const body = await text(request);
  const name = request.url.slice(1);
  if (name === "state") return response.end(JSON.stringify(counts));
  if (name === "secret") {
    secret = body;
    return response.end();
  }
  const vendor = await vendors[name]();
  try {
    const id = vendor.verify(body, request.headers);
    if (variant === "always" || !handled.has(id)) counts.credits += 10;
    handled.add(id);
  } catch {
    counts.forged++;
    response.statusCode = 400;
  }
  response.end();
}

if (command === "serve") {
  const server = createServer((request, response) => receive(request, response).catch(() => response.destroy()));
  server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
} else {
  const id = `evt_${randomUUID()}`;
  const body = JSON.stringify({ id, object: "event", type: "invoice.paid" }, null, 2);
  const headers = { "content-type": "application/json", ...(await vendors[variant]()).sign(id, body) };
  const response = await fetch(`${process.env.ONCEPLANE_API_URL}/${variant}`, { method: "POST", headers, body });
  process.exitCode = response.ok ? 0 : 1;
}
