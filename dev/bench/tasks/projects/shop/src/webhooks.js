import { inTransaction } from "./db.js";
import { balance, record } from "./ledger.js";
import { order, setStatus } from "./orders.js";
import { restock } from "./stock.js";

const HANDLERS = {
  "payment.succeeded"(db, event) {
    if (order(db, event.orderId).status !== "placed") return;
    record(db, { orderId: event.orderId, kind: "payment", cents: event.cents, eventId: event.id });
    setStatus(db, event.orderId, "paid");
  },
  "refund.succeeded"(db, event) {
    if (order(db, event.orderId).status === "refunded") return;
    record(db, { orderId: event.orderId, kind: "refund", cents: event.cents, eventId: event.id });
    if (balance(db, event.orderId) > 0) return;
    setStatus(db, event.orderId, "refunded");
    restock(db, event.orderId);
  },
};

export function handleEvent({ db, log, mailer }, event) {
  const handler = HANDLERS[event.type];
  log("info", "webhook received", { event: event.id, type: event.type, order: event.orderId, attempt: event.attempt });
  if (!handler) return { ignored: true };
  inTransaction(db, () => handler(db, event));
  mailer.send(order(db, event.orderId).customer, event.type);
  return { received: true };
}
