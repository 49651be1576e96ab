import { money } from "../format";
import type { Invoice, Status } from "../invoices";

const CARDS: [label: string, statuses: Status[]][] = [
  ["Outstanding", ["sent", "overdue"]],
  ["Overdue", ["overdue"]],
  ["Paid", ["paid"]],
];

export function Totals({ invoices }: { invoices: Invoice[] }) {
  const sum = (statuses: Status[]) =>
    invoices.filter(({ status }) => statuses.includes(status)).reduce((total, { cents }) => total + cents, 0);
  return (
    <dl className="totals">
      {CARDS.map(([label, statuses]) => (
        <div key={label} className="totals__card">
          <dt>{label}</dt>
          <dd>{money(sum(statuses))}</dd>
        </div>
      ))}
    </dl>
  );
}
