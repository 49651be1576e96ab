import { shipping } from "./shipping.js";

export function checkout(items, zone) {
  const subtotal = items.reduce((sum, { price, quantity }) => sum + price * quantity, 0);
  const delivery = shipping(zone, subtotal);
  return { subtotal, delivery, total: subtotal + delivery };
}
