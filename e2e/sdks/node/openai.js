import OpenAI from "openai";
import { api, name } from "./run.js";

const openai = new OpenAI({ baseURL: api.replace(/(\/v1)?$/, "/v1"), apiKey: "sk-madeup" });
const store = await openai.vectorStores.create({ name });
await openai.vectorStores.retrieve(store.id);
