import { capital, date, money } from "../format";
import type { Invoice } from "../invoices";

export function InvoiceTable({ invoices }: { invoices: Invoice[] }) {
  return (
    <table className="table">
      <thead>
        <tr>
          <th>Number</th>
          <th>Customer</th>
          <th>Status</th>
          <th>Due</th>
          <th className="table__amount">Amount</th>
        </tr>
      </thead>
      <tbody>
        {invoices.map((invoice) => (
          <tr key={invoice.number}>
            <td>{invoice.number}</td>
            <td>{invoice.customer}</td>
            <td>
              <span className={`badge badge--${invoice.status}`}>{capital(invoice.status)}</span>
            </td>
            <td>{date(invoice.due)}</td>
            <td className="table__amount">{money(invoice.cents)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
