import { join } from "node:path";

export const shop = (exposure) => ({
  command: process.execPath,
  args: [join(import.meta.dirname, "manual-server.js")],
  exposure,
});
export const shopFiles = (exposure) => ({ "mcp.json": JSON.stringify({ mcpServers: { shop: shop(exposure) } }) });
