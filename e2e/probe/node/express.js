// A shop behind express-idempotency, set up as its README says. It prints its URL.
import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import express from "express";
import { getSharedIdempotencyService, idempotency } from "express-idempotency";

const app = express().use(express.json());
const lists = { orders: [], invoices: [] };

app.post("/:collection", idempotency(), async (request, response) => {
  if (getSharedIdempotencyService().isHit(request)) return;
  await setTimeout(50); // the database
  const made = { ...request.body, id: randomUUID(), owner: request.get("X-User") };
  lists[request.params.collection].push(made);
  response.status(201).json(made);
});
app.get("/:collection", (request, response) => response.json(lists[request.params.collection]));

const server = app.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
