// Search, a filter and sorting for a React page. The model makes a type error, a bad query and a real bug on the way.
import { PACKAGES } from "../packages.ts";
import { repository, sample } from "../projects.ts";
import { bash, edit, facts, failing, lookAtDiff, read, step, type Task, write } from "../script.ts";

const VIEW = `import type { Invoice, Status } from "./invoices";

export interface Filter {
  text: string;
  status: Status | "all";
}

export interface Sort {
  key: "due" | "cents";
  descending: boolean;
}

export const NO_FILTER: Filter = { text: "", status: "all" };

export function filtered(invoices: Invoice[], { text, status }: Filter): Invoice[] {
  const wanted = text.trim().toLowerCase();
  return invoices.filter(
    (invoice) =>
      (status === "all" || invoice.status === status) &&
      \`\${invoice.number} \${invoice.customer}\`.toLowerCase().includes(wanted),
  );
}

export function sorted(invoices: Invoice[], sort: Sort | undefined): Invoice[] {
  if (!sort) return invoices;
  const sign = sort.descending ? -1 : 1;
  return invoices.toSorted((a, b) => (a[sort.key] < b[sort.key] ? -sign : a[sort.key] > b[sort.key] ? sign : 0));
}
`;

const VIEW_TEST = `import { expect, test } from "vitest";
import { INVOICES, type Invoice } from "./invoices";
import { filtered, NO_FILTER, sorted } from "./view";

const numbers = (invoices: Invoice[]) => invoices.map(({ number }) => number);

test("finds a customer in any case", () => {
  expect(numbers(filtered(INVOICES, { ...NO_FILTER, text: " ALDER " }))).toEqual(["INV-101", "INV-104"]);
});

test("finds a customer without the accents", () => {
  expect(numbers(filtered(INVOICES, { ...NO_FILTER, text: "cafe" }))).toEqual(["INV-102", "INV-107"]);
});

test("combines text and status", () => {
  expect(numbers(filtered(INVOICES, { text: "dune", status: "sent" }))).toEqual(["INV-109"]);
});

test("sorts both ways and leaves its input alone", () => {
  expect(sorted(INVOICES, { key: "cents", descending: true })[0].number).toBe("INV-110");
  expect(sorted(INVOICES, { key: "due", descending: false })[2].number).toBe("INV-105");
  expect(INVOICES[0].number).toBe("INV-101");
});
`;

const FILTER_BAR = `import { capital } from "../format";
import { STATUSES } from "../invoices";
import type { Filter } from "../view";

interface Props {
  filter: Filter;
  onChange: (filter: Filter) => void;
}

export function FilterBar({ filter, onChange }: Props) {
  return (
    <div className="filters">
      <label className="filters__field">
        Search
        <input type="search" value={filter.text} onChange={(event) => onChange({ ...filter, text: event.target.value })} />
      </label>
      <label className="filters__field">
        Status
        <select value={filter.status} onChange={(event) => onChange({ ...filter, status: event.target.value })}>
          <option value="all">All</option>
          {STATUSES.map((status) => (
            <option key={status} value={status}>
              {capital(status)}
            </option>
          ))}
        </select>
      </label>
    </div>
  );
}
`;

const SORT_HEADER = `import type { Sort } from "../view";

interface Props {
  label: string;
  by: Sort["key"];
  sort: Sort | undefined;
  onSort: (sort: Sort) => void;
  className?: string;
}

export function SortHeader({ label, by, sort, onSort, className }: Props) {
  const order = sort?.key !== by ? undefined : sort.descending ? "descending" : "ascending";
  return (
    <th className={className} aria-sort={order}>
      <button type="button" className="table__sort" onClick={() => onSort({ key: by, descending: order === "ascending" })}>
        {label}
      </button>
    </th>
  );
}
`;

const STYLES = `.filters {
  display: flex;
  gap: var(--space-2);
  margin-bottom: var(--space-2);
}

.filters__field {
  display: grid;
  color: var(--muted);
}

.filters__field :is(input, select) {
  padding: var(--space-1);
  border: 1px solid var(--line);
  border-radius: var(--radius);
  font: inherit;
}

.table__sort {
  padding: 0;
  border: 0;
  background: none;
  color: var(--accent);
  font: inherit;
  cursor: pointer;
}

[aria-sort="ascending"] .table__sort::after {
  content: " ↑";
}

[aria-sort="descending"] .table__sort::after {
  content: " ↓";
}

.empty {
  padding: var(--space-3);
  color: var(--muted);
  text-align: center;
}

.pager {`;

const APP_TESTS = `test("filters by status, and the totals follow", async () => {
  render(<App invoices={INVOICES} />);
  await userEvent.selectOptions(screen.getByText("Status"), "overdue");
  expect(numbers()).toEqual(["INV-102", "INV-105", "INV-112"]);
  expect(screen.getByText("€0.00")).toBeTruthy();
});

test("searches from the second page", async () => {
  render(<App invoices={INVOICES} />);
  await userEvent.click(screen.getByRole("button", { name: "Next" }));
  await userEvent.type(screen.getByLabelText("Search"), "alder");
  expect(screen.getByText("INV-104")).toBeTruthy();
});

test("says when nothing matches", async () => {
  render(<App invoices={INVOICES} />);
  await userEvent.type(screen.getByLabelText("Search"), "zzz");
  expect(screen.getByText("No invoices match.")).toBeTruthy();
});

test("sorts by amount, up and then down", async () => {
  render(<App invoices={INVOICES} />);
  await userEvent.click(screen.getByRole("button", { name: "Amount" }));
  expect(numbers()[0]).toBe("INV-106");
  await userEvent.click(screen.getByRole("button", { name: "Amount" }));
  expect(numbers()[0]).toBe("INV-110");
});

test("adds up what is paid"`;

const [APP, TABLE, APP_TEST] = ["src/App.tsx", "src/components/InvoiceTable.tsx", "src/App.test.tsx"];
const tests = bash("npm test");
const viewTests = bash("npx vitest run src/view.test.ts");
const types = bash("npm run typecheck");
const build = bash("npm run build");
const last = bash("npm run typecheck && npm test 2>&1 | tail -8");
const model = facts(read("src/invoices.ts"), ["export const STATUSES", 'customer: "Café Brume"']);
const style = facts(read("src/components/Pager.tsx"), ["export function Pager({ page, pages, onChange }: Props)"]);

export const uiFeature: Task = {
  prompt:
    "Add a search box and a status filter above the invoice table, and make the Due and Amount columns sortable. The totals should follow the filter. Match the page's look, and add tests.",
  project: () => repository(sample("invoices"), PACKAGES.react()),
  hasServers: true,
  parts: [
    {
      steps: [
        step("I'll look at the project first.", bash("git ls-files")),
        step("Its tooling.", [read("package.json"), read("tsconfig.json"), read("vite.config.js")]),
        step("The page itself.", read(APP)),
        step("And its parts.", [read(TABLE), read("src/components/Pager.tsx"), read("src/components/Totals.tsx")]),
        step("The data and the helpers.", [read("src/invoices.ts"), read("src/format.ts")]),
        step("The styles that I have to match.", read("src/styles.css")),
        step("How the tests are written.", read(APP_TEST)),
        step("Do they pass before I start?", tests),
      ],
      summary: `## Steps
1. src/view.ts: Filter and Sort types, and pure filtered() and sorted(). Search covers number and customer, ignoring case and accents. Unit tests beside it.
2. components/FilterBar.tsx: a labelled search input and a status select, controlled as Pager is.
3. components/SortHeader.tsx: a button in a th with aria-sort. Use it for Due and Amount in InvoiceTable, which also gets an empty state.
4. App.tsx holds the filter and the sort. Totals and Pager get the filtered list.
5. styles.css: .filters, .table__sort and .empty, with the existing variables and BEM names.
6. Tests in App.test.tsx for filter, search, empty state and sorting.

## Files
New: src/view.ts, src/view.test.ts, src/components/FilterBar.tsx, src/components/SortHeader.tsx. Changed: src/App.tsx, src/App.test.tsx, src/components/InvoiceTable.tsx, src/styles.css.

## Decisions
No new dependency. Named exports and a Props interface, as in Pager. No sort until a header is clicked.

## Verify
npm run typecheck, npm test (3 pass now) and npm run build.`,
    },
    {
      steps: [
        step("The logic first, apart from React.", write("src/view.ts", VIEW), model),
        step("And its tests.", write("src/view.test.ts", VIEW_TEST), model),
        step("Running them.", failing(viewTests)),
        step(
          "I forgot the accents.",
          edit(
            "src/view.ts",
            [
              "export function filtered(",
              'const plain = (text: string) => text.normalize("NFD").replace(/\\p{M}/gu, "").toLowerCase();\n\nexport function filtered(',
            ],
            ["text.trim().toLowerCase()", "plain(text.trim())"],
            [
              `\`\${invoice.number} \${invoice.customer}\`.toLowerCase()`,
              `plain(\`\${invoice.number} \${invoice.customer}\`)`,
            ],
          ),
          facts(viewTests, ["finds a customer without the accents", "expected [] to deeply equal"], "FAIL"),
        ),
        step("Again.", viewTests),
        step(
          "Now the filter bar.",
          write("src/components/FilterBar.tsx", FILTER_BAR),
          facts(viewTests, ["4 passed"], "Tests"),
          style,
          facts(read("src/format.ts"), ["export const capital"]),
        ),
        step("A sortable header.", write("src/components/SortHeader.tsx", SORT_HEADER), style),
        step(
          "The table uses it, and gets an empty state.",
          edit(
            TABLE,
            [
              "\nexport function InvoiceTable({ invoices }: { invoices: Invoice[] }) {",
              `import type { Sort } from "../view";
import { SortHeader } from "./SortHeader";

interface Props {
  invoices: Invoice[];
  sort: Sort | undefined;
  onSort: (sort: Sort) => void;
}

export function InvoiceTable({ invoices, sort, onSort }: Props) {
  if (invoices.length === 0) return <p className="empty">No invoices match.</p>;`,
            ],
            ["<th>Due</th>", '<SortHeader label="Due" by="due" sort={sort} onSort={onSort} />'],
            [
              '<th className="table__amount">Amount</th>',
              '<SortHeader label="Amount" by="cents" sort={sort} onSort={onSort} className="table__amount" />',
            ],
          ),
        ),
        step(
          "Wiring it into the page.",
          edit(
            APP,
            ["import { InvoiceTable }", 'import { FilterBar } from "./components/FilterBar";\nimport { InvoiceTable }'],
            [
              "\nconst PAGE_SIZE",
              'import { filtered, NO_FILTER, type Sort, sorted } from "./view";\n\nconst PAGE_SIZE',
            ],
            [
              "  const pages = Math.ceil(invoices.length / PAGE_SIZE);\n  const rows = invoices.slice(",
              `  const [filter, setFilter] = useState(NO_FILTER);
  const [sort, setSort] = useState<Sort>();
  const shown = sorted(filtered(invoices, filter), sort);
  const pages = Math.ceil(shown.length / PAGE_SIZE);
  const rows = shown.slice(`,
            ],
            [
              "<Totals invoices={invoices} />\n      <InvoiceTable invoices={rows} />",
              `<Totals invoices={shown} />
      <FilterBar filter={filter} onChange={setFilter} />
      <InvoiceTable invoices={rows} sort={sort} onSort={setSort} />`,
            ],
          ),
        ),
        step("Do the types hold?", failing(types)),
        step(
          "The select's value is a plain string.",
          edit("src/components/FilterBar.tsx", [
            "status: event.target.value }",
            'status: event.target.value as Filter["status"] }',
          ]),
          facts(types, ["FilterBar.tsx(19,", "TS2322"], "error"),
        ),
        step("Again.", types),
        step("Now the styles.", edit("src/styles.css", [".pager {", STYLES])),
        step("Tests of the page.", edit(APP_TEST, ['test("adds up what is paid"', APP_TESTS])),
        step("Running everything.", failing(tests)),
        step(
          "Two failures. The first is my query: Status is also a column's heading.",
          edit(APP_TEST, ['screen.getByText("Status")', 'screen.getByLabelText("Status")']),
          facts(tests, ["Found multiple elements with the text: Status", /App\.test\.tsx:23/], "FAIL"),
        ),
        step(
          "The second looks real: the page is empty after a search from page two.",
          read(APP),
          facts(tests, ["searches from the second page", "Unable to find an element with the text: INV-104"], "FAIL"),
        ),
        step(
          "The page number outlives the list. A new filter must go back to the first page.",
          edit(
            APP,
            ["import { filtered,", "import { type Filter, filtered,"],
            [
              "\n  return (\n    <main",
              "\n  function changeFilter(next: Filter) {\n    setFilter(next);\n    setPage(0);\n  }\n\n  return (\n    <main",
            ],
            ["onChange={setFilter}", "onChange={changeFilter}"],
          ),
        ),
        step("Again.", tests),
        step("All pass. Does it build?", build, facts(tests, ["11 passed"], "Tests")),
      ],
      summary:
        "Added view.ts, FilterBar and SortHeader, wired them into App and InvoiceTable, and styled them with the existing variables. Beyond the plan, a change of filter returns to the first page. Eight new tests; typecheck and build pass.",
    },
    {
      steps: [
        lookAtDiff,
        step("Is every new class both styled and used?", bash("grep -rnE 'filters|table__sort|\\bempty\\b' src")),
        step("They are. A last check.", last),
      ],
      summary:
        "Pass. Search, filter, sorting and totals do what was asked, the controls are labelled, and all 11 tests pass.",
    },
  ],
  answer: step(
    "The table now has a search box, a status filter and sortable Due and Amount columns, and the totals follow the filter. All 11 tests pass. I have not looked at it in a browser.",
    [],
    facts(last, ["11 passed"]),
  ),
};
