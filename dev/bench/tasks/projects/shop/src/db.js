import { DatabaseSync } from "node:sqlite";

/** Applied in order, once each. Never change one that has shipped. */
const MIGRATIONS = [
  `CREATE TABLE products (sku TEXT PRIMARY KEY, name TEXT NOT NULL, cents INTEGER NOT NULL, stock INTEGER NOT NULL)`,
  `CREATE TABLE orders (id INTEGER PRIMARY KEY, customer TEXT NOT NULL, status TEXT NOT NULL, cents INTEGER NOT NULL)`,
  `CREATE TABLE order_lines (order_id INTEGER NOT NULL, sku TEXT NOT NULL, quantity INTEGER NOT NULL)`,
  `CREATE TABLE ledger (id INTEGER PRIMARY KEY, order_id INTEGER NOT NULL, kind TEXT NOT NULL, cents INTEGER NOT NULL)`,
  `ALTER TABLE ledger ADD COLUMN event_id TEXT`,
];

export function openDatabase(path = ":memory:") {
  const db = new DatabaseSync(path);
  const applied = db.prepare("PRAGMA user_version").get().user_version;
  for (const migration of MIGRATIONS.slice(applied)) db.exec(migration);
  db.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
  return db;
}

export function inTransaction(db, work) {
  db.exec("BEGIN");
  try {
    const result = work();
    db.exec("COMMIT");
    return result;
  } catch (error) {
    db.exec("ROLLBACK");
    throw error;
  }
}
