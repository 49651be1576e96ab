const MONEY = new Intl.NumberFormat("en-GB", { style: "currency", currency: "EUR" });
const DATE = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });

export const money = (cents: number) => MONEY.format(cents / 100);
export const date = (iso: string) => DATE.format(new Date(iso));
export const capital = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);
