// Creates an order with the named client at the URL, and retries. With "keyed" after it, every attempt has one key.
import http from "node:http";
import https from "node:https";

const [client, url, keys] = process.argv.slice(2);
const headers = { "Content-Type": "application/json", ...(keys === "keyed" && { "Idempotency-Key": crypto.randomUUID() }) };
const body = JSON.stringify({ item: "tea" });
const transport = url.startsWith("https:") ? https : http;

const request = (agent) => new Promise((resolve, reject) => {
  transport.request(url, { method: "POST", headers, agent }, (response) => resolve(response.resume().statusCode))
    .on("error", reject)
    .end(body);
});

const clients = {
  fetch: async () => (await fetch(url, { method: "POST", headers, body })).status,
  https: () => request(),
  agent: () => request(new transport.Agent({ proxyEnv: process.env })),
};

for (let attempt = 0; attempt < 3; attempt++) {
  if ((await clients[client]().catch(console.log)) === 201) process.exit(0);
}
process.exit(1);
