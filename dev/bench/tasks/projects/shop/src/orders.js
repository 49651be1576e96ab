import { inTransaction } from "./db.js";
import { Refusal } from "./errors.js";
import { total } from "./pricing.js";
import { product, reserve } from "./stock.js";

export function placeOrder(db, { customer, items, coupon }) {
  if (!customer) throw new Refusal(400, "an order needs a customer");
  if (!items?.length) throw new Refusal(400, "an order needs items");
  return inTransaction(db, () => {
    const lines = items.map(({ sku, quantity }) => ({ ...product(db, sku), quantity }));
    const { lastInsertRowid: id } = db
      .prepare("INSERT INTO orders (customer, status, cents) VALUES (?, 'placed', ?)")
      .run(customer, total(lines, coupon));
    for (const { sku, quantity } of lines) {
      reserve(db, sku, quantity);
      db.prepare("INSERT INTO order_lines VALUES (?, ?, ?)").run(id, sku, quantity);
    }
    return order(db, id);
  });
}

export function order(db, id) {
  const row = db.prepare("SELECT * FROM orders WHERE id = ?").get(id);
  if (!row) throw new Refusal(404, `no order ${id}`);
  return { ...row };
}

export function setStatus(db, id, status) {
  db.prepare("UPDATE orders SET status = ? WHERE id = ?").run(status, id);
}
