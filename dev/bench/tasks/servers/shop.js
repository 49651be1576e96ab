// The sample shop's stdio MCP servers: `node shop.js tracker`, `logs` or `db`.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { db, entries } from "./production.js";

const ISSUES = [
  {
    key: "SHOP-412",
    title: "Some orders show as refunded twice",
    status: "Open",
    priority: "High",
    description:
      "Finance's reconciliation for 9 March does not match the payment provider's. Our ledger has more refunds than were paid out, and a few orders show as fully refunded though the customer returned only part. Stock counts are off for the same products.",
    comments: [
      {
        author: "support",
        body: "A customer returned one of two teapots from order 57 and sees the whole order as refunded.",
      },
      {
        author: "finance",
        body: "The provider shows a single refund for that order. I cannot make it happen on staging.",
      },
    ],
  },
  { key: "SHOP-398", title: "Allow partial refunds", status: "Done", description: "Refund part of an order." },
  { key: "SHOP-371", title: "Refund mail has the wrong subject", status: "Done", description: "It says payment." },
  { key: "SHOP-405", title: "Mail is slow at peak times", status: "Open", description: "SMTP sometimes times out." },
].map((issue) => ({ comments: [], ...issue }));

const text = (description) => ({ type: "string", description });
const number = (description) => ({ type: "number", description });
const KEY = { key: text("The issue's key, such as SHOP-1") };
const issueOf = (key) => ISSUES.find((issue) => issue.key === key);
const brief = ({ comments, ...issue }) => ({ ...issue, comments: comments.length });
const linesOf = (found) => found.map(({ line }) => line).join("\n");
const holds = (query) => (entry) => `${entry.line} `.includes(query.includes("=") ? `${query} ` : query);

/** Each tool is its description, its required and optional parameters, and its work. */
const SERVERS = {
  tracker: {
    get_issue: ["Get an issue's title, status and description.", KEY, {}, ({ key }) => brief(issueOf(key))],
    search_issues: [
      "Search issues by words in their title or description.",
      { query: text("Words to look for") },
      {},
      ({ query }) => ISSUES.filter((it) => `${it.title} ${it.description}`.toLowerCase().includes(query)).map(brief),
    ],
    list_comments: ["List an issue's comments, oldest first.", KEY, {}, ({ key }) => issueOf(key).comments],
    add_comment: [
      "Add a comment to an issue.",
      { ...KEY, body: text("The comment, in Markdown") },
      {},
      ({ key, body }) => ({ key, comments: issueOf(key).comments.push({ author: "you", body }) }),
    ],
    update_issue: [
      "Change an issue's status or priority.",
      KEY,
      { status: text("Open, In review or Done"), priority: text("Low, Normal or High") },
      (change) => brief(Object.assign(issueOf(change.key), change)),
    ],
  },
  logs: {
    search_logs: [
      "Search the production logs. Returns the matching lines, oldest first.",
      {},
      { query: text("Text, or field=value"), level: text("info or error"), limit: number("Default 100") },
      ({ query = "", level, limit = 100 }) =>
        linesOf(entries.filter((entry) => holds(query)(entry) && (!level || entry.level === level)).slice(0, limit)),
    ],
    get_context: [
      "Get the log lines around the first match.",
      { query: text("Text, or field=value") },
      { lines: number("Lines on each side. Default 10") },
      ({ query, lines = 10 }) => {
        const at = entries.findIndex(holds(query));
        return linesOf(entries.slice(Math.max(0, at - lines), at + lines + 1));
      },
    ],
    count_logs: [
      "Count the production log's lines by a field.",
      { by: text("level or message") },
      {},
      ({ by }) =>
        Object.entries(Object.groupBy(entries, (it) => it[by])).map(([value, all]) => ({ value, count: all.length })),
    ],
  },
  db: {
    list_tables: [
      "List the tables of the production database.",
      {},
      {},
      () => db.prepare("SELECT name FROM sqlite_master WHERE type = 'table'").all(),
    ],
    describe_table: [
      "Get a table's columns and their types.",
      { table: text("The table's name") },
      {},
      ({ table }) => db.prepare("SELECT name, type, pk FROM pragma_table_info(?)").all(table),
    ],
    query: [
      "Run a read-only SQL query on a replica of the production database.",
      { sql: text("A SELECT statement, in SQLite's dialect") },
      {},
      ({ sql }) => db.prepare(sql).all(),
    ],
  },
};

const tools = SERVERS[process.argv[2]];
const server = new Server({ name: process.argv[2], version: "1.0.0" }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: Object.entries(tools).map(([name, [description, required, optional]]) => ({
    name,
    description,
    inputSchema: { type: "object", properties: { ...required, ...optional }, required: Object.keys(required) },
    annotations: { readOnlyHint: !["add_comment", "update_issue"].includes(name) },
  })),
}));
server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
  const result = tools[params.name].at(-1)(params.arguments);
  return { content: [{ type: "text", text: typeof result === "string" ? result : JSON.stringify(result, null, 2) }] };
});
await server.connect(new StdioServerTransport());
