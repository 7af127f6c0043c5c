// Takes a volume through its life with the types that openapi-typescript makes of the spec.
import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import createClient from "openapi-fetch";
import type { components, paths } from "./schema.js";

const client = createClient<paths>({ baseUrl: process.env.ONCEPLANE_URL, headers: { Authorization: "Bearer pc_local" } });
const project_id = "demo";
const volume = "/api/v1/scopes/{project_id}/volume/volumes/{id}";

function need<T>(answer: { data?: T; error?: components["schemas"]["Problem"] }): T {
  if (answer.data === undefined) throw new Error(answer.error?.detail);
  return answer.data;
}

async function wait(operation: components["schemas"]["Operation"]): Promise<string> {
  while (operation.status === "running") {
    await setTimeout(10);
    operation = need(await client.GET("/api/v1/scopes/{project_id}/operations/{id}", { params: { path: { project_id, id: operation.id } } }));
  }
  if (operation.error) throw new Error(operation.error.message);
  return operation.resource_id;
}

const id = await wait(need(await client.POST("/api/v1/scopes/{project_id}/volume/volumes", {
  params: { path: { project_id }, header: { "Idempotency-Key": randomUUID() } },
  body: { name: "data", size_gb: 10 },
})));
const path = { project_id, id };
const read = await client.GET(volume, { params: { path } });
console.log("created", need(read).name, need(read).status);

const header = { "If-Match": read.response.headers.get("ETag") ?? "" };
const rename = () => client.PATCH(volume, { params: { path, header }, body: { name: "renamed" } });
console.log("updated", need(await rename()).name);
console.log("stale", (await rename()).error?.code);

await wait(need(await client.DELETE(volume, { params: { path } })));
console.log("deleted", String((await client.GET(volume, { params: { path } })).response.status));
