import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { format, parse, split } from "../src/money.js";

const AMOUNTS = [0, 1, 5, 10, 99, 100, 101, 999, 1050, 4999, 5000, 12345, 99999, 100000, 123456789];

describe("format and parse", () => {
  for (const cents of [...AMOUNTS, -1, -250, -100000]) {
    it(`reads ${format(cents)} back`, () => assert.equal(parse(format(cents)), cents));
  }
  for (const text of ["", "12", "$1.5", "$1.234", "1.00$", "ten dollars"]) {
    it(`fails to parse "${text}"`, () => assert.throws(() => parse(text), SyntaxError));
  }
});

describe("split", () => {
  for (const cents of AMOUNTS) {
    for (const ways of [2, 3, 4, 6, 7, 12]) {
      it(`shares ${format(cents)} fairly among ${ways}`, () => {
        const shares = split(cents, ways);
        const sum = shares.reduce((total, share) => total + share);
        assert.equal(sum, cents);
        assert.ok(Math.max(...shares) - Math.min(...shares) <= 1);
      });
    }
  }
});
