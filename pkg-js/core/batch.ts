// What the batch tools and the rows that draw them share.

/** Each batch tool, with the tool of Pi's that runs its items. */
export const BATCH_TOOLS = new Map([
  ["read_files", "read"],
  ["edit_files", "edit"],
  ["grep_files", "grep"],
  ["find_files", "find"],
]);

/** A stored format: `details.batch` of a batch tool's result. */
export interface BatchRecord {
  version: 1;
  items: BatchItem[];
}

export interface BatchItem {
  label: string;
  /** The start of the error, if it failed. */
  error?: string;
  diff?: string;
  /** Where its output lies in the result's text. */
  span: [number, number];
}

export function batchOf(details: unknown): BatchItem[] | undefined {
  const record = (details as { batch?: BatchRecord } | undefined)?.batch;
  const isSound = (item: BatchItem) =>
    Array.isArray(item?.span) && [item.label, item.error ?? "", item.diff ?? ""].every((it) => typeof it === "string");
  return record?.version === 1 && Array.isArray(record.items) && record.items.every(isSound) ? record.items : undefined;
}
