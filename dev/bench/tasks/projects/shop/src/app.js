import { Refusal } from "./errors.js";
import { balance } from "./ledger.js";
import { order, placeOrder } from "./orders.js";
import { handleEvent } from "./webhooks.js";

const ROUTES = [
  ["POST", /^\/orders$/, ({ db }, body) => placeOrder(db, body)],
  ["GET", /^\/orders\/(\d+)$/, ({ db }, _body, id) => ({ ...order(db, id), balance: balance(db, id) })],
  ["POST", /^\/webhooks\/payments$/, handleEvent],
];

/** `services` holds the database, the log and the mailer. */
export function createApp(services) {
  function answer(method, path, body) {
    const route = ROUTES.find(([verb, pattern]) => verb === method && pattern.test(path));
    if (!route) return { status: 404, body: { error: "no such route" } };
    try {
      return { status: 200, body: route[2](services, body, ...route[1].exec(path).slice(1)) };
    } catch (error) {
      if (error instanceof Refusal) return { status: error.status, body: { error: error.message } };
      services.log("error", error.message, { path, order: body?.orderId });
      return { status: 500, body: { error: "internal error" } };
    }
  }
  return (method, path, body) => {
    const response = answer(method, path, body);
    services.log("info", "request", { method, path, status: response.status });
    return response;
  };
}
