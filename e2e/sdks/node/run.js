import { randomUUID } from "node:crypto";

// An SDK with no base URL would call its vendor.
export const api = process.env.ONCEPLANE_API_URL;
if (!api) throw new Error("run this script under onceplane check");

// The name tells the server which run made a thing.
export const name = randomUUID();
