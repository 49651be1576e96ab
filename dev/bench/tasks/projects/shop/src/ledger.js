/** Payments are positive and refunds negative. */
export function record(db, { orderId, kind, cents, eventId }) {
  const signed = kind === "refund" ? -cents : cents;
  db.prepare("INSERT INTO ledger (order_id, kind, cents, event_id) VALUES (?, ?, ?, ?)").run(
    orderId,
    kind,
    signed,
    eventId,
  );
}

export function balance(db, orderId) {
  return db.prepare("SELECT coalesce(sum(cents), 0) AS cents FROM ledger WHERE order_id = ?").get(orderId).cents;
}
