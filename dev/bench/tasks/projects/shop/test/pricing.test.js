import assert from "node:assert/strict";
import { test } from "node:test";
import { discount, shipping, subtotal, total } from "../src/pricing.js";

test("adds up the lines", () => assert.equal(subtotal([{ cents: 650, quantity: 3 }]), 1950));
test("an empty cart is worth nothing", () => assert.equal(subtotal([]), 0));
test("rounds a discount", () => assert.equal(discount(1995, "WELCOME10"), 200));
test("ignores an unknown coupon", () => assert.equal(discount(1995, "NOPE"), 0));
test("charges shipping on a small order", () => assert.equal(shipping(4999), 495));
test("ships a large order free", () => assert.equal(shipping(5000), 0));
test("discounts before shipping", () => assert.equal(total([{ cents: 6000, quantity: 1 }], "SPRING25"), 4995));
