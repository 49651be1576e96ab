import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { checkout } from "../src/cart.js";
import { RATES } from "../src/shipping.js";

describe("checkout", () => {
  for (const [zone, rate] of Object.entries(RATES)) {
    for (const quantity of [1, 2, 3, 4, 5, 6]) {
      it(`charges ${zone} delivery on ${quantity} x $7.50`, () => {
        assert.equal(checkout([{ price: 750, quantity }], zone).total, 750 * quantity + rate);
      });
    }
  }

  it("delivers an order of exactly $50.00 for free", () => {
    const order = checkout([{ price: 2500, quantity: 2 }], "national");
    assert.deepEqual(order, { subtotal: 5000, delivery: 0, total: 5000 });
  });

  for (const price of [5001, 7500, 120000]) {
    it(`delivers an order of ${price} cents for free, except abroad`, () => {
      assert.equal(checkout([{ price, quantity: 1 }], "local").delivery, 0);
      assert.equal(checkout([{ price, quantity: 1 }], "abroad").delivery, RATES.abroad);
    });
  }

  it("reports an error for an unknown zone", () => {
    assert.throws(() => checkout([], "moon"), RangeError);
  });
});
