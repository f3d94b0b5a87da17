// A one-tool server on the official TypeScript SDK: stdio, or `--http PORT`.
import { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import result from "./order.json" with { type: "json" };

const results = { 1042: result };
const inputSchema = z.object({ order_id: z.string() });
const outputSchema = z.looseObject({ order_id: z.string(), status: z.string() });

function createServer() {
  const server = new McpServer({ name: "orders", version: "1.0.0" });
  const definition = { description: "Look up one order.", inputSchema, outputSchema };
  server.registerTool("get_order_status", definition, async ({ order_id }) => results[order_id]);
  return server;
}

// Each transport is imported only when used, as ours is.
if (process.argv[2] === "--http") {
  const http = await import("node:http");
  const { createMcpHandler } = await import("@modelcontextprotocol/server");
  const { NodeStreamableHTTPServerTransport, toNodeHandler } = await import(
    "@modelcontextprotocol/node"
  );
  const stateless = toNodeHandler(createMcpHandler(createServer));
  // One long-lived session with plain JSON replies is this SDK's fastest way to serve HTTP.
  const session = new NodeStreamableHTTPServerTransport({
    sessionIdGenerator: () => crypto.randomUUID(),
    enableJsonResponse: true,
  });
  await createServer().connect(session);
  http
    .createServer((request, response) =>
      request.headers["mcp-method"]
        ? stateless(request, response)
        : session.handleRequest(request, response),
    )
    .listen(Number(process.argv[3]), "127.0.0.1");
} else {
  const { StdioServerTransport } = await import("@modelcontextprotocol/server/stdio");
  await createServer().connect(new StdioServerTransport());
}
