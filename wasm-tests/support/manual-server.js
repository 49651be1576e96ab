// A stdio MCP server with typed fields, a count of its calls, and a tool that reports progress and never ends.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
const properties = {
  item: { type: "string", description: "What to order, by its name in the catalogue" },
  count: { type: "integer", minimum: 1, default: 1 },
  speed: { $ref: "#/$defs/Speed" },
  gift: { type: "boolean" },
  tags: { type: "array", items: { type: "string", minLength: 2 } },
};
const tools = [
  {
    name: "order",
    description: "Place an order \x1b]2;taken\x07with the warehouse",
    inputSchema: { type: "object", properties, required: ["item"], $defs: { Speed: { enum: ["slow", "fast"] } } },
  },
  { name: "photo", inputSchema: { type: "object" } },
  { name: "wait", inputSchema: { type: "object" } },
];

let calls = 0;
const server = new Server({ name: "shop", version: "1.0.0" }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
server.setRequestHandler(CallToolRequestSchema, async ({ params }, { sendNotification }) => {
  if (params.name === "photo") return { content: [{ type: "image", data: PIXEL, mimeType: "image/png" }] };
  if (params.name === "order")
    return { content: [{ type: "text", text: `call ${++calls}: ${JSON.stringify(params.arguments)}` }] };
  const progress = { progressToken: params._meta.progressToken, progress: 1, message: "packed one box" };
  await sendNotification({ method: "notifications/progress", params: progress });
  return new Promise(() => {});
});
await server.connect(new StdioServerTransport());
