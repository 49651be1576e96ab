import assert from "node:assert/strict";
import { test } from "node:test";
import { openShop } from "../testing.js";

test("places an order", () => {
  assert.deepEqual(openShop().buy("mug", 2).body, { id: 1, customer: "c1", status: "placed", cents: 2895 });
});

test("reserves stock", () => {
  const shop = openShop();
  shop.buy("pot", 2);
  assert.equal(shop.stockOf("pot"), 1);
});

test("refuses more than is in stock, and stores nothing", () => {
  const shop = openShop();
  assert.equal(shop.buy("pot", 4).status, 409);
  assert.equal(shop.request("GET", "/orders/1").status, 404);
});

test("refuses an unknown product", () => assert.equal(openShop().buy("cup").status, 404));
test("refuses an empty order", () =>
  assert.equal(openShop().request("POST", "/orders", { customer: "c1" }).status, 400));
test("refuses an unknown route", () => assert.equal(openShop().request("GET", "/cart").status, 404));
