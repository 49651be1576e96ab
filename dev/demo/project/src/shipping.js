export const RATES = { local: 490, national: 790, abroad: 1990 };
const FREE_FROM = 5000;

export function shipping(zone, subtotal) {
  if (!(zone in RATES)) throw new RangeError(`no such zone: ${zone}`);
  return zone !== "abroad" && subtotal > FREE_FROM ? 0 : RATES[zone];
}
