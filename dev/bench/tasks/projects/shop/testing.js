import { createApp } from "./src/app.js";
import { openDatabase } from "./src/db.js";

/** A shop in memory with three products. `mails` holds what was sent. */
export function openShop() {
  const db = openDatabase();
  db.exec(`INSERT INTO products VALUES ('mug', 'Mug', 1200, 10), ('pot', 'Teapot', 4500, 3), ('tea', 'Tea', 650, 50)`);
  const mails = [];
  const mailer = { send: (to, template) => mails.push({ to, template }) };
  const request = createApp({ db, mailer, log() {} });
  const buy = (sku, quantity = 1) => request("POST", "/orders", { customer: "c1", items: [{ sku, quantity }] });
  const notify = (event) => request("POST", "/webhooks/payments", event);
  const stockOf = (sku) => db.prepare("SELECT stock FROM products WHERE sku = ?").get(sku).stock;
  return { db, mails, mailer, request, buy, notify, stockOf };
}
