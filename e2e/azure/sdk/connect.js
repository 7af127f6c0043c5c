// What every script here gives an SDK: a connection string that can only lead to this machine.
import assert from "node:assert/strict";

export const connectionString = process.env.COMMUNICATION_CONNECTION_STRING;
assert.match(connectionString, /^endpoint=http:\/\/127\.0\.0\.1:\d+\/;accesskey=/);
process.env.NO_PROXY = "127.0.0.1";

// The SDKs' own retry policy, with shorter waits.
export const options = { allowInsecureConnection: true, retryOptions: { retryDelayInMs: 50, maxRetryDelayInMs: 200 } };

export const wrongSecret = connectionString.replace(/accesskey=.*/, `accesskey=${Buffer.alloc(32, 7).toString("base64")}`);
