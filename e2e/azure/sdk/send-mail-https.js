// Sends one mail with no option at all, so the SDK accepts nothing but HTTPS with a certificate that it trusts.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { EmailClient } from "@azure/communication-email";

const connectionString = process.env.COMMUNICATION_CONNECTION_STRING;
assert.match(connectionString, /^endpoint=https:\/\/127\.0\.0\.1:\d+\/;accesskey=/);
process.env.NO_PROXY = "127.0.0.1";

const poller = await new EmailClient(connectionString).beginSend(
  { senderAddress: "shop@example.com", content: { subject: "Your order" }, recipients: { to: [{ address: "to@example.org" }] } },
  { operationId: randomUUID(), updateIntervalInMs: 20 },
);
const { status } = await poller.pollUntilDone();
process.exitCode = status === "Succeeded" ? 0 : 1;
