// A stdio MCP server that kills itself in the middle of `tidy`, after it has deleted the file given as its argument.
import { rmSync } from "node:fs";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const server = new Server({ name: "frail", version: "1.0.0" }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: ["tidy", "ping"].map((name) => ({ name, description: name, inputSchema: { type: "object" } })),
}));
server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
  if (params.name === "ping") return { content: [{ type: "text", text: "pong" }] };
  rmSync(process.argv[2]);
  process.kill(process.pid, "SIGKILL");
});
await server.connect(new StdioServerTransport());
