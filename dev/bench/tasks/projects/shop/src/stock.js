import { Refusal } from "./errors.js";

export function product(db, sku) {
  const row = db.prepare("SELECT * FROM products WHERE sku = ?").get(sku);
  if (!row) throw new Refusal(404, `no product ${sku}`);
  return row;
}

export function reserve(db, sku, quantity) {
  if (product(db, sku).stock < quantity) throw new Refusal(409, `${sku} is out of stock`);
  db.prepare("UPDATE products SET stock = stock - ? WHERE sku = ?").run(quantity, sku);
}

export function restock(db, orderId) {
  for (const { sku, quantity } of db.prepare("SELECT * FROM order_lines WHERE order_id = ?").all(orderId)) {
    db.prepare("UPDATE products SET stock = stock + ? WHERE sku = ?").run(quantity, sku);
  }
}
