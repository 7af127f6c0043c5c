// A whole job, with the SDK's own pollers and pagers. It prints what it has read from the API.
import OpenAI, { NotFoundError, toFile } from "openai";
import { api } from "./run.js";

const openai = new OpenAI({ baseURL: api, apiKey: "sk-madeup" });
const unlessMissing = (error) => {
  if (!(error instanceof NotFoundError)) throw error;
};

const file = await openai.files.create({ file: await toFile(Buffer.from("Closed on Mondays."), "hours.txt"), purpose: "assistants" });
const processed = await openai.files.waitForProcessing(file.id, { pollInterval: 100 });
console.log("uploaded", processed.filename, processed.bytes, processed.status);

const { id } = await openai.vectorStores.create({ name: "handbook" });
await openai.vectorStores.create({ name: "archive" });
const indexed = await openai.vectorStores.files.createAndPoll(id, { file_id: file.id }, { pollIntervalMs: 100 });
console.log("indexed", indexed.status, indexed.id === file.id, indexed.vector_store_id === id);

const stores = [];
for await (const store of openai.vectorStores.list({ limit: 1 })) stores.push(store);
for (const store of stores) {
  console.log("listed", store.name);
  await openai.vectorStores.delete(store.id).catch(unlessMissing); // an earlier attempt may have deleted it
}
console.log("gone", (await openai.vectorStores.retrieve(id).catch(unlessMissing)) === undefined);
