// With a server running: node --test examples/node-test/volumes.test.mjs
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";

import { newSandbox } from "./sandbox.mjs";

// This stands in for the client under test.
async function volumes(env, method, body) {
  const key = randomUUID();
  for (let attempt = 1; ; attempt++) {
    const response = await fetch(`${env.ONCEPLANE_URL}/api/v1/scopes/${env.ONCEPLANE_PROJECT}/volume/volumes`, {
      method,
      headers: { Authorization: `Bearer ${env.ONCEPLANE_TOKEN}`, "Content-Type": "application/json", "Idempotency-Key": key },
      body: JSON.stringify(body),
    });
    if (response.ok) return response.json();
    if (response.status < 500 || attempt === 3) throw new Error(await response.text());
  }
}

test("a create that gets a 500 is retried safely", async (t) => {
  const sandbox = await newSandbox(t);
  await sandbox.arm({ operation: "createVolume", kind: "error_after" });

  await volumes(sandbox.env, "POST", { name: "data", size_gb: 10 });

  const verdict = await sandbox.verdict();
  assert.equal(verdict.result, "pass", JSON.stringify(verdict));
  assert.deepEqual((await sandbox.contract()).violations, []);
});

test("a copy goes its own way", async (t) => {
  const source = await newSandbox(t);
  await volumes(source.env, "POST", { name: "shared", size_gb: 10 });

  const copy = await newSandbox(t, { from: source.env.ONCEPLANE_SANDBOX });
  await volumes(copy.env, "POST", { name: "own", size_gb: 10 });

  assert.equal((await volumes(source.env, "GET")).items.length, 1);
  assert.equal((await volumes(copy.env, "GET")).items.length, 2);
});
