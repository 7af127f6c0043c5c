// A server of tickets, by GraphQL and by MCP. It prints its URL. GET /tickets gives what it has really made.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { buildSchema, graphql } from "graphql";
import { z } from "zod";

const tickets = [];

function createTicket({ title }) {
  tickets.push({ id: randomUUID(), title });
  return tickets.at(-1);
}

const schema = buildSchema(`
  type Ticket { id: ID!, title: String! }
  type Query { tickets: [Ticket!]! }
  type Mutation { createTicket(title: String!): Ticket! }
`);

async function runGraphQL(request) {
  const { query, variables } = await json(request);
  return graphql({ schema, source: query, variableValues: variables, rootValue: { tickets, createTicket } });
}

const sessions = new Map();

async function newSession() {
  const asText = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });
  const server = new McpServer({ name: "tickets", version: "1" });
  server.registerTool("list_tickets", { inputSchema: {} }, () => asText(tickets));
  server.registerTool("create_ticket", { inputSchema: { title: z.string() } }, (given) => asText(createTicket(given)));
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    onsessioninitialized: (id) => sessions.set(id, transport),
  });
  await server.connect(transport);
  return transport;
}

const server = createServer(async (request, response) => {
  if (request.url === "/mcp") {
    const transport = sessions.get(request.headers["mcp-session-id"]) ?? (await newSession());
    return transport.handleRequest(request, response);
  }
  const answer = request.url === "/graphql" ? await runGraphQL(request) : tickets;
  response.setHeader("Content-Type", "application/json").end(JSON.stringify(answer));
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
