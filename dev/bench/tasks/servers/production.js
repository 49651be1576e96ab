// A day of the sample shop in production. The shop's own code runs, and leaves this database and this log.
import { createApp } from "../projects/shop/src/app.js";
import { openDatabase } from "../projects/shop/src/db.js";

const ORDERS = 240;
export const db = openDatabase();
export const entries = [];

let clock = Date.UTC(2026, 2, 9, 6);
function log(level, message, fields) {
  clock += 40_000 + ((entries.length * 7919) % 9000);
  const pairs = Object.entries(fields).flatMap(([key, value]) => (value === undefined ? [] : `${key}=${value}`));
  const line = [new Date(clock).toISOString(), level.toUpperCase(), message, ...pairs].join(" ");
  entries.push({ level, message, line });
}

let isMailDown = false;
const mailer = {
  send() {
    if (isMailDown) throw new Error("smtp: timed out after 10000 ms");
  },
};
const request = createApp({ db, log, mailer });

/** The provider sends an event again until it is answered with 200. */
function deliver(event, mailFails) {
  isMailDown = mailFails;
  for (let attempt = 1; request("POST", "/webhooks/payments", { ...event, attempt }).status !== 200; attempt++) {
    isMailDown = false;
  }
}

db.exec(
  "INSERT INTO products VALUES ('mug', 'Mug', 1200, 900), ('pot', 'Teapot', 4500, 900), ('tea', 'Tea', 650, 900)",
);
for (let id = 1; id <= ORDERS; id++) {
  const items = [{ sku: ["pot", "mug", "tea"][id % 3], quantity: 1 + (id % 4) }];
  const { cents } = request("POST", "/orders", { customer: `c${1000 + ((id * 37) % 180)}`, items }).body;
  deliver({ id: `evt_p${id}`, type: "payment.succeeded", orderId: id, cents }, id % 13 === 0);
  request("GET", `/orders/${id}`);
  if (id % 19 > 0) continue;
  deliver({ id: `evt_r${id}`, type: "refund.succeeded", orderId: id, cents: Math.floor(cents / 2) }, id % 57 === 0);
}
db.exec("PRAGMA query_only = true");
