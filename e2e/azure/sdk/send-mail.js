// Sends one mail and waits for it. With --operation-id it names the operation, which makes the SDK's retries safe.
import { randomUUID } from "node:crypto";
import { EmailClient } from "@azure/communication-email";
import { connectionString, options } from "./connect.js";

const poller = await new EmailClient(connectionString, options).beginSend(
  { senderAddress: "shop@example.com", content: { subject: "Your order" }, recipients: { to: [{ address: "to@example.org" }] } },
  { operationId: process.argv.includes("--operation-id") ? randomUUID() : undefined, updateIntervalInMs: 20 },
);
const { status } = await poller.pollUntilDone();
process.exitCode = status === "Succeeded" ? 0 : 1;
