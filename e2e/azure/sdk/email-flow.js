// All that the Email SDK can do. It prints the id of each operation that it starts.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { EmailClient } from "@azure/communication-email";
import { connectionString, options, wrongSecret } from "./connect.js";

const client = new EmailClient(connectionString, options);
const mail = {
  senderAddress: "shop@example.com",
  content: { subject: "Grüße 👋", plainText: "It has shipped.", html: "<p>It has shipped.</p>" },
  recipients: {
    to: [{ address: "to@example.org", displayName: "Customer" }],
    cc: [{ address: "cc@example.org" }],
    bcc: [{ address: "bcc@example.org" }],
  },
  replyTo: [{ address: "help@example.com" }],
  headers: { "X-Order": "17" },
  attachments: [{ name: "note.txt", contentType: "text/plain", contentInBase64: Buffer.from("hello").toString("base64") }],
  disableUserEngagementTracking: true,
};

async function send(sendOptions) {
  const result = await (await client.beginSend(mail, { updateIntervalInMs: 20, ...sendOptions })).pollUntilDone();
  assert.equal(result.status, "Succeeded");
  return result.id;
}

console.log(await send());

const operationId = randomUUID();
assert.equal(await send({ operationId }), operationId);
assert.equal(await send({ operationId }), operationId);
await assert.rejects(client.beginSend({ ...mail, content: { subject: "Another" } }, { operationId }), { statusCode: 400 });
console.log(operationId);

// The SDK repeats these on each poll too.
const customHeaders = { "Repeatability-Request-ID": randomUUID(), "Repeatability-First-Sent": new Date().toUTCString() };
const repeatable = await send({ requestOptions: { customHeaders } });
assert.equal(await send({ requestOptions: { customHeaders } }), repeatable);
console.log(repeatable);

await assert.rejects(client.beginSend({ ...mail, senderAddress: "nobody" }), { statusCode: 400, code: "BadRequest", message: /senderAddress/ });
await assert.rejects(new EmailClient(wrongSecret, options).beginSend(mail), { statusCode: 401, code: "Denied" });
