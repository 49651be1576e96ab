// From a ticket, through the production database and logs, to a fix. The servers are those of servers/shop.js.
import { repository, sample } from "../projects.ts";
import { bash, edit, facts, failing, lookAtDiff, mcp, read, step, type Task } from "../script.ts";

const sql = (text: string) => mcp("db", "query", { sql: text });
const issue = mcp("tracker", "get_issue", { key: "SHOP-412" });
const comments = mcp("tracker", "list_comments", { key: "SHOP-412" });
const ledger = sql("SELECT * FROM ledger WHERE order_id = 57");
const columns = mcp("db", "describe_table", { table: "ledger" });
const doubles = sql(
  "SELECT event_id, order_id, kind, cents, count(*) AS times FROM ledger GROUP BY event_id HAVING times > 1",
);
const ofOrder = mcp("logs", "search_logs", { query: "order=57" });
const errors = mcp("logs", "search_logs", { level: "error", limit: 50 });
const around = mcp("logs", "get_context", { query: "event=evt_r57", lines: 15 });
const webhooks = bash("node --test test/webhooks.test.js");
const tests = bash("npm test");
const last = bash("npm test 2>&1 | tail -9");

const NEW_TESTS = `test("a partial refund that is delivered twice counts once", () => {
  const shop = paidShop();
  shop.notify(refund("evt_2", 4500));
  shop.notify(refund("evt_2", 4500));
  assert.deepEqual(shop.order(), { id: 1, customer: "c1", status: "paid", cents: 9000, balance: 4500 });
  assert.equal(shop.stockOf("pot"), 1);
});

test("a mail that fails does not fail the webhook", () => {
  const shop = paidShop();
  shop.mailer.send = () => {
    throw new Error("timed out");
  };
  assert.equal(shop.notify(refund("evt_2", 4500)).status, 200);
});

test("other events are ignored"`;

export const bugChase: Task = {
  prompt:
    "Look into SHOP-412. Check the production logs and database to find the cause, fix it, and comment on the ticket with what you found.",
  project: () => repository(sample("shop")),
  hasServers: true,
  parts: [
    {
      steps: [
        step("I'll start with the ticket.", issue),
        step("And its comments.", comments, facts(issue, ["refunded twice"])),
        step("Has this been seen before?", mcp("tracker", "search_issues", { query: "refund" })),
        step("Now the data. Which tables are there?", mcp("db", "list_tables")),
        step("The ledger and the orders matter here.", [columns, mcp("db", "describe_table", { table: "orders" })]),
        step(
          "Support names order 57.",
          [ledger, sql("SELECT * FROM orders WHERE id = 57")],
          facts(comments, ["order 57"]),
          facts(columns, ["event_id"]),
        ),
        step("One event is booked twice. How widespread is that?", doubles, facts(ledger, ["evt_r57"])),
        step(
          "Several orders, all of them refunds. What do the logs say of this one?",
          ofOrder,
          facts(doubles, ["times"]),
        ),
        step(
          "It was delivered again after an error. What happened around it?",
          around,
          facts(ofOrder, ["attempt=2"], "attempt"),
        ),
        step(
          "The mailer timed out and we answered 500. How often?",
          errors,
          facts(around, ["status=500", "smtp"], "evt_r57"),
        ),
        step(
          "Are there other kinds of error?",
          mcp("logs", "count_logs", { by: "message" }),
          facts(errors, ["smtp: timed out"], "smtp"),
        ),
        step("Only that one. Now the code.", bash("git ls-files && cat README.md")),
        step("Where are refunds handled?", bash("grep -rn -i refund src test")),
        step("The handler.", read("src/webhooks.js")),
        step("And what it calls.", [read("src/ledger.js"), read("src/db.js"), read("src/app.js")]),
        step("What do the tests cover?", [read("test/webhooks.test.js"), read("testing.js")]),
        step("Do they pass today?", tests),
        step(
          "They do, so none covers this. Were any orders wrongly closed and restocked?",
          sql(
            "SELECT o.id, o.status, o.cents, sum(l.cents) AS balance FROM orders o JOIN ledger l ON l.order_id = o.id WHERE o.id IN (SELECT order_id FROM ledger GROUP BY event_id HAVING count(*) > 1) GROUP BY o.id",
          ),
          facts(tests, [/pass 18/], "pass"),
        ),
      ],
      summary: `## Steps
Cause: handleEvent commits, then sends a mail. When SMTP times out we answer 500, and the provider delivers the event again. Payments and full refunds are saved by their status checks, but a partial refund is booked twice (order 57, evt_r57), which can also close and restock the order.
1. Add failing tests: a partial refund delivered twice, and a mail that throws.
2. src/ledger.js: add isRecorded(db, eventId). src/webhooks.js: skip an event that is recorded.
3. Catch and log a failure of the mailer, and answer 200.
4. src/db.js: a migration with an index on ledger.event_id.
5. Comment on SHOP-412 with the cause and the orders affected, and move it to In review.

## Files
src/webhooks.js, src/ledger.js, src/db.js, test/webhooks.test.js

## Decisions
The index cannot be unique while production holds duplicates. Mending those rows is for finance: list them on the ticket (group the ledger by event_id).

## Verify
node --test test/webhooks.test.js, then npm test (18 pass now).`,
    },
    {
      steps: [
        step(
          "First, tests that show both faults.",
          edit("test/webhooks.test.js", ['test("other events are ignored"', NEW_TESTS]),
          facts(read("testing.js"), ["return { db, mails, mailer,"]),
        ),
        step("They should fail.", failing(webhooks)),
        step(
          "Both fail as in production. The ledger can say whether it has seen an event.",
          edit("src/ledger.js", [
            "export function balance(",
            `export function isRecorded(db, eventId) {
  return db.prepare("SELECT 1 FROM ledger WHERE event_id = ?").get(eventId) !== undefined;
}

export function balance(`,
          ]),
          facts(webhooks, ["delivered twice counts once", /status: 'refunded'/, "500 !== 200"], "not ok"),
        ),
        step(
          "The handler skips such an event.",
          edit(
            "src/webhooks.js",
            ["{ balance, record }", "{ balance, isRecorded, record }"],
            [
              "  inTransaction(db, () => handler(db, event));",
              "  if (isRecorded(db, event.id)) return { duplicate: true };\n  inTransaction(db, () => handler(db, event));",
            ],
          ),
        ),
        step("One failure should be left.", failing(webhooks)),
        step(
          "Now the mail.",
          edit("src/webhooks.js", [
            "  mailer.send(order(db, event.orderId).customer, event.type);",
            `  try {
    mailer.send(order(db, event.orderId).customer, event.type);
  } catch (error) {
    // The event is booked, so an error here would only make the provider send it again.
    log("error", error.message, { event: event.id, order: event.orderId });
  }`,
          ]),
          facts(webhooks, ["a mail that fails does not fail the webhook", /fail 1/], "not ok"),
        ),
        step(
          "The lookup needs an index.",
          edit("src/db.js", [
            "  `ALTER TABLE ledger ADD COLUMN event_id TEXT`,",
            "  `ALTER TABLE ledger ADD COLUMN event_id TEXT`,\n  `CREATE INDEX ledger_by_event ON ledger (event_id)`,",
          ]),
        ),
        step("The whole suite.", tests),
        step(
          "All pass. Now the ticket.",
          mcp("tracker", "add_comment", {
            key: "SHOP-412",
            body: "Cause: when the confirmation mail timed out we answered 500 after committing, so the provider sent the event again and a partial refund was booked twice. The provider paid out once. Fix: events already in the ledger are skipped, and a failed mail is logged and no longer fails the webhook. Finance needs to remove the second refund row of orders 57, 114, 171 and 228.",
          }),
          facts(tests, [/pass 20/], "pass"),
          facts(doubles, ["evt_r114", "evt_r171", "evt_r228"]),
        ),
        step("And its status.", mcp("tracker", "update_issue", { key: "SHOP-412", status: "In review" })),
      ],
      summary:
        "Events already in the ledger are skipped, a failed mail is logged and answered with 200, and event_id has an index. Two new tests. SHOP-412 has the cause and the four orders, and is In review.",
    },
    {
      steps: [
        lookAtDiff,
        step("Let me read the handler whole once more.", read("src/webhooks.js")),
        step("The check and the booking are synchronous, so nothing can come between them. A last run.", last),
      ],
      summary: "Pass. A repeated event is booked once, a failed mail causes no retry, and all 20 tests pass.",
    },
  ],
  answer: step(
    "A mail time-out made the webhook answer 500 after it had committed, so the provider sent it again and partial refunds were booked twice. Both faults are fixed and tested. The ticket lists the four orders for finance to mend.",
    [],
    facts(last, [/pass 20/]),
  ),
};
