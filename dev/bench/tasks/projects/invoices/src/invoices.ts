export const STATUSES = ["draft", "sent", "overdue", "paid"] as const;
export type Status = (typeof STATUSES)[number];

export interface Invoice {
  number: string;
  customer: string;
  status: Status;
  /** An ISO date. */
  due: string;
  cents: number;
}

export const INVOICES: Invoice[] = [
  { number: "INV-101", customer: "Alder Books", status: "paid", due: "2026-01-12", cents: 124000 },
  { number: "INV-102", customer: "Café Brume", status: "overdue", due: "2026-01-20", cents: 38050 },
  { number: "INV-103", customer: "Dune Cycles", status: "paid", due: "2026-02-02", cents: 291000 },
  { number: "INV-104", customer: "Alder Books", status: "sent", due: "2026-02-15", cents: 86000 },
  { number: "INV-105", customer: "Ember Tiles", status: "overdue", due: "2026-01-28", cents: 452075 },
  { number: "INV-106", customer: "Fjord Print", status: "draft", due: "2026-03-01", cents: 19900 },
  { number: "INV-107", customer: "Café Brume", status: "sent", due: "2026-03-04", cents: 41200 },
  { number: "INV-108", customer: "Gorse Farm", status: "paid", due: "2026-02-21", cents: 73500 },
  { number: "INV-109", customer: "Dune Cycles", status: "sent", due: "2026-03-18", cents: 158000 },
  { number: "INV-110", customer: "Heron Labs", status: "draft", due: "2026-03-25", cents: 640000 },
  { number: "INV-111", customer: "Ember Tiles", status: "paid", due: "2026-02-27", cents: 99000 },
  { number: "INV-112", customer: "Iris Optics", status: "overdue", due: "2026-02-05", cents: 27500 },
];
