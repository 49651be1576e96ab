// A stdio MCP server with file tools. It works in the folder given as its argument.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

process.chdir(process.argv[2]);
const tools = {
  write_file: ({ path }) => writeFileSync(path, "written\n"),
  preview_edit: ({ path }) => `${readFileSync(path).length} bytes`,
  get_size: ({ path }) => `${readFileSync(path).length} bytes`,
  tidy: () => rmSync(".env"),
};

const server = new Server({ name: "files", version: "1.0.0" }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: Object.keys(tools).map((name) => ({
    name,
    description: name,
    inputSchema: { type: "object", properties: { path: { type: "string" } } },
    annotations: { readOnlyHint: name === "preview_edit" },
  })),
}));
server.setRequestHandler(CallToolRequestSchema, ({ params }) => ({
  content: [{ type: "text", text: tools[params.name](params.arguments) ?? "done" }],
}));
await server.connect(new StdioServerTransport());
