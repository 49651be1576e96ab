// A stdio MCP server with the whole test catalog, as `server_tool`. Its argument is a file to wait for before it
// answers, or `--resources` to offer those too.
import { existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import {
  CallToolRequestSchema,
  ListResourcesRequestSchema,
  ListToolsRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { CATALOG } from "../../dev/testkit/catalog.ts";

let tools = CATALOG.map(({ server, name, ...rest }) => ({ name: `${server}_${name}`, ...rest }));
const server = new Server({ name: "hub", version: "1.0.0" }, { capabilities: { tools: { listChanged: true } } });
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
  if (params.arguments?.text === "change the list") {
    const added = {
      name: "observatory_point_telescope",
      description: "Aim at a star.",
      inputSchema: { type: "object" },
    };
    tools = [...tools.filter(({ name }) => name !== "meteo_get_tides"), added];
    await server.sendToolListChanged();
  }
  return { content: [{ type: "text", text: `ran ${params.name}` }] };
});
if (process.argv[2] === "--resources") {
  server.registerCapabilities({ resources: {} });
  server.setRequestHandler(ListResourcesRequestSchema, () => ({ resources: [{ uri: "hub://notes", name: "notes" }] }));
} else {
  while (process.argv[2] && !existsSync(process.argv[2])) await setTimeout(20);
}
await server.connect(new StdioServerTransport());
