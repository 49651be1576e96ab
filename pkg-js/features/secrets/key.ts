// The user's key for the tags of placeholders. It is random, and tells nothing of any secret.
import { randomBytes } from "node:crypto";
import type { Runtime } from "../../core/runtime.ts";
import { readRecord, storePath, writeWhole } from "../../core/store/files.ts";

const KEY_BYTES = 16;

/** A stored format. */
interface KeyRecord {
  version: 1;
  /** In hexadecimal. */
  key: string;
}

const stored = () =>
  readRecord<KeyRecord>(storePath("key"), ({ version, key }) => version === 1 && /^[0-9a-f]{32}$/.test(key))?.key;

/** If it cannot be stored, placeholders work until Pi quits, and are refused after that. */
let unstored: string | undefined;

export function placeholderKey(runtime: Runtime): number[] {
  return [...Buffer.from(stored() ?? create(runtime), "hex")];
}

function create(runtime: Runtime): string {
  unstored ??= randomBytes(KEY_BYTES).toString("hex");
  try {
    // Another Pi may be making one at the same moment.
    writeWhole(storePath("key"), JSON.stringify({ version: 1, key: unstored } satisfies KeyRecord), () => !stored());
  } catch (error) {
    runtime.recover(error);
  }
  return stored() ?? unstored;
}
