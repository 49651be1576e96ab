// File contents and records by id, in `<agent folder>/toolflow/checkpoints/<hash of the project's path>/`.
// Each is a file that is written once, so several Pis need no lock, and a killed one leaves nothing half done.
import { hash } from "node:crypto";
import { readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { orNothing, toNative } from "../disk.ts";
import { storePath, writeWhole } from "../store/files.ts";
import { objectContents } from "./git.ts";
import { idOf } from "./states.ts";

/** How many objects git is asked for at a time. */
const BATCH = 500;
const BLOB_ID = /^[0-9a-f]{40}$/;

export class Blobs {
  readonly folder: string;
  /** Since the last pruning. */
  writtenBytes = 0;
  /** Why some contents are only in memory. */
  failure: unknown;
  readonly #unsaved = new Map<string, Uint8Array>();
  /** These last as long as the state of a file that has them. */
  readonly #held = new Map<string, WeakRef<Uint8Array>>();
  /** For each content that is committed, the `.git` that has it. It is copied only when a call has changed its file. */
  readonly #lenders = new Map<string, string>();

  constructor(project: string) {
    this.folder = storePath("snapshots", hash("sha256", toNative(project)).slice(0, 20));
  }

  /** Undefined if it is pruned or damaged, or borrowed and not yet fetched. */
  read = (id: string): Uint8Array | undefined => {
    const inMemory = this.#unsaved.get(id) ?? this.#held.get(id)?.deref();
    if (inMemory || !BLOB_ID.test(id)) return inMemory;
    const content = orNothing(() => readFileSync(this.pathOf(id)));
    if (!content || idOf(content) === id) return content;
    orNothing(() => rmSync(this.pathOf(id)));
    return undefined;
  };

  /** What the disk has no room for stays in memory, and `flush` tries again. */
  write = (content: Uint8Array, id = idOf(content)): string => {
    try {
      if (!this.touch(id, content.length)) {
        writeWhole(this.pathOf(id), content);
        this.writtenBytes += content.length;
      }
      this.#unsaved.delete(id);
    } catch (error) {
      this.failure = error;
      this.#unsaved.set(id, content);
    }
    return id;
  };

  /** Marks it as in use, if it is stored. */
  touch(id: string, size?: number): boolean {
    const [path, now] = [this.pathOf(id), new Date()];
    const stats = orNothing(() => statSync(path, { throwIfNoEntry: false }));
    if (!stats || stats.size !== (size ?? stats.size)) return false;
    orNothing(() => utimesSync(path, now, now));
    return true;
  }

  hold(id: string, content: Uint8Array): Uint8Array {
    const held = this.#held.get(id)?.deref() ?? content;
    this.#held.set(id, new WeakRef(held));
    return held;
  }

  borrow(id: string, gitFolder: string): void {
    this.#lenders.set(id, gitFolder);
  }

  isBorrowed(id: string): boolean {
    return this.#lenders.has(id);
  }

  /** Stores those of the contents that are only held or borrowed, or else that `lender` has. */
  async keep(ids: Iterable<string | undefined>, lender?: string): Promise<void> {
    const borrowed: string[] = [];
    for (const id of new Set(ids)) {
      const held = id && this.#held.get(id)?.deref();
      if (held) this.write(held, id);
      else if (id && (lender || this.#lenders.has(id)) && BLOB_ID.test(id) && !this.touch(id)) borrowed.push(id);
    }
    for (const [gitFolder = "", wanted] of Map.groupBy(borrowed, (id) => this.#lenders.get(id) ?? lender)) {
      for (let at = 0; at < wanted.length; at += BATCH) {
        for (const content of await objectContents(gitFolder, wanted.slice(at, at + BATCH))) this.write(content);
      }
    }
  }

  /** Returns whether these contents, or all, are on the disk. */
  flush(ids: Iterable<string> = this.#unsaved.keys()): boolean {
    for (const id of ids) {
      const content = this.#unsaved.get(id);
      if (content && this.#unsaved.has(this.write(content, id))) return false;
    }
    return true;
  }

  pathOf(id: string): string {
    return join(this.folder, "blobs", id);
  }
}
