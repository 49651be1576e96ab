const FREE_SHIPPING_FROM = 5000;
const SHIPPING = 495;
const COUPONS = { WELCOME10: 0.1, SPRING25: 0.25 };

export function subtotal(lines) {
  return lines.reduce((sum, { cents, quantity }) => sum + cents * quantity, 0);
}

export function discount(cents, coupon) {
  return Math.round(cents * (COUPONS[coupon] ?? 0));
}

export function shipping(cents) {
  return cents >= FREE_SHIPPING_FROM ? 0 : SHIPPING;
}

export function total(lines, coupon) {
  const goods = subtotal(lines) - discount(subtotal(lines), coupon);
  return goods + shipping(goods);
}
