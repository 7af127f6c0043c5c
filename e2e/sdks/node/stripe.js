import Stripe from "stripe";
import { api, name } from "./run.js";

const { hostname, port } = new URL(api);
const stripe = new Stripe("sk_test_madeup", { protocol: "http", host: hostname, port, telemetry: false });
const customer = await stripe.customers.create({ name });
await stripe.customers.retrieve(customer.id);
