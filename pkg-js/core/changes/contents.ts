// Reads files' contents, and keeps each where its class says: with git, in the store or in memory.
import type { PathClass } from "../../engine.ts";
import type { Blobs } from "./blobs.ts";
import type { Checkout } from "./checkout.ts";
import { contentOf, type FileState, idOf } from "./states.ts";

const BLOCK_BYTES = 4096;
/** For one scan or one call. The guard asks before a call deletes more than this. */
export const KEPT = { fileBytes: 64 << 20, bytes: 256 << 20, files: 20_000 };
/** If not everything fits, at least the files up to this size are kept. */
const SMALL_FILE_BYTES = 1 << 20;
const HELD = { fileBytes: 4 << 20, bytes: 32 << 20 };

export type Unread = [path: string, state: FileState, checkout?: Checkout | undefined];
export type Keeping = "store" | "memory" | "protected";

export const keepingOf = (pathClass: PathClass): Keeping =>
  pathClass === "protected" ? "protected" : pathClass === "ignored" || pathClass === "live" ? "memory" : "store";

/** Those of the files that there is room for, and whether that is all of the small ones. */
export function withinLimits(files: Unread[], keeping: Keeping): { fitting: Unread[]; isWhole: boolean } {
  const { fileBytes, bytes } = keeping === "memory" ? HELD : KEPT;
  const sizeOf = ([, { stamp }]: Unread) => stamp.size;
  let room = bytes;
  const fitting = files
    .filter((file) => sizeOf(file) <= fileBytes)
    .sort((a, b) => sizeOf(a) - sizeOf(b))
    .filter((file) => {
      room -= Math.max(BLOCK_BYTES, sizeOf(file));
      return room >= 0;
    });
  return { fitting, isWhole: fitting.length >= files.filter((file) => sizeOf(file) <= SMALL_FILE_BYTES).length };
}

/** Gives the state the id of its content. One that cannot be read keeps the id of its size and time. */
export function keepContent([path, state, checkout]: Unread, keeping: Keeping, blobs: Blobs): void {
  const content = contentOf(path, state);
  if (!content) return;
  const id = idOf(content);
  state.version.id = id;
  if (keeping !== "store") state.content = blobs.hold(id, content);
  else if (!checkout?.lend(path, state, id)) blobs.write(content, id);
}
