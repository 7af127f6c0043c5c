import { setTimeout } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { api, name } from "./run.js";

// The SDK has no retries of its own. This is the loop that applications put around it.
async function retry(action) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await action();
    } catch (error) {
      if (attempt === 3) throw error;
      await setTimeout(200 * attempt);
    }
  }
}

const { client, transport } = await retry(async () => {
  const client = new Client({ name: "reporter", version: "1" });
  const transport = new StreamableHTTPClientTransport(new URL(`${api}/mcp`));
  await client.connect(transport);
  return { client, transport };
});
await retry(() => client.listTools());
await retry(() => client.callTool({ name: "list_tickets", arguments: {} }));
await retry(() => client.callTool({ name: "create_ticket", arguments: { title: name } }));
await retry(() => transport.terminateSession());
await client.close();
