import { useState } from "react";
import { InvoiceTable } from "./components/InvoiceTable";
import { Pager } from "./components/Pager";
import { Totals } from "./components/Totals";
import type { Invoice } from "./invoices";

const PAGE_SIZE = 8;

export function App({ invoices }: { invoices: Invoice[] }) {
  const [page, setPage] = useState(0);
  const pages = Math.ceil(invoices.length / PAGE_SIZE);
  const rows = invoices.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);

  return (
    <main className="page">
      <h1>Invoices</h1>
      <Totals invoices={invoices} />
      <InvoiceTable invoices={rows} />
      <Pager page={page} pages={pages} onChange={setPage} />
    </main>
  );
}
