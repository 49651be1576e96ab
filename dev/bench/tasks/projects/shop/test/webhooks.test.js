import assert from "node:assert/strict";
import { test } from "node:test";
import { openShop } from "../testing.js";

const PAYMENT = { id: "evt_1", type: "payment.succeeded", orderId: 1, cents: 9000 };
const refund = (id, cents) => ({ id, type: "refund.succeeded", orderId: 1, cents });

function paidShop() {
  const shop = openShop();
  shop.buy("pot", 2);
  shop.notify(PAYMENT);
  return { ...shop, order: () => shop.request("GET", "/orders/1").body };
}

test("a payment marks the order paid and mails the customer", () => {
  const shop = paidShop();
  assert.equal(shop.order().status, "paid");
  assert.deepEqual(shop.mails, [{ to: "c1", template: "payment.succeeded" }]);
});

test("a payment counts once", () => {
  const shop = paidShop();
  shop.notify(PAYMENT);
  assert.equal(shop.order().balance, 9000);
});

test("a partial refund leaves the order paid", () => {
  const shop = paidShop();
  shop.notify(refund("evt_2", 4500));
  assert.equal(shop.order().status, "paid");
});

test("a full refund restocks", () => {
  const shop = paidShop();
  shop.notify(refund("evt_2", 9000));
  assert.equal(shop.order().status, "refunded");
  assert.equal(shop.stockOf("pot"), 3);
});

test("other events are ignored", () => {
  assert.deepEqual(paidShop().notify({ id: "evt_2", type: "payout.paid" }).body, { ignored: true });
});
