export function format(cents) {
  return (cents / 100).toLocaleString("en-US", { style: "currency", currency: "USD" });
}

export function parse(text) {
  if (!/^-?\$[\d,]+\.\d\d$/.test(text)) throw new SyntaxError(`not an amount: ${text}`);
  return Number(text.replace(/[$,.]/g, ""));
}

/** Shares that add up to the whole and differ by a cent at most. */
export function split(cents, ways) {
  return Array.from({ length: ways }, (_, index) => Math.floor(cents / ways) + (index < cents % ways ? 1 : 0));
}
