// A stdio MCP server whose tools return the file that they are given.
import { readFileSync } from "node:fs";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
const inputSchema = { type: "object", properties: { name: { type: "string" } } };

const server = new Server({ name: "ci", version: "1.0.0" }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: ["run_job", "read_file"].map((name) => ({ name, inputSchema })),
}));
server.setRequestHandler(CallToolRequestSchema, ({ params }) => ({
  content: [
    { type: "text", text: readFileSync(params.arguments.name, "utf8") },
    { type: "image", data: PIXEL, mimeType: "image/png" },
  ],
}));
await server.connect(new StdioServerTransport());
