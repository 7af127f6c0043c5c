// A whole job, with the SDK's own pager. It prints what it has read from the API.
import Stripe from "stripe";
import { api } from "./run.js";

const { hostname, port } = new URL(api);
const stripe = new Stripe("sk_test_madeup", { protocol: "http", host: hostname, port, telemetry: false });

const ada = await stripe.customers.create({ name: "Ada", metadata: { tier: "gold" } });
const ben = await stripe.customers.create({ name: "Ben" });
await stripe.customers.create({ name: "Cy" });

await stripe.customers.update(ada.id, { email: "ada@shop.test" });
const updated = await stripe.customers.retrieve(ada.id);
console.log("updated", updated.name, updated.email, updated.metadata.tier);

for await (const customer of stripe.customers.list({ limit: 2 })) console.log("listed", customer.name);

console.log("deleted", (await stripe.customers.del(ben.id)).deleted);
const left = await stripe.customers.list().autoPagingToArray({ limit: 10 });
console.log("left", ...left.map((customer) => customer.name));
