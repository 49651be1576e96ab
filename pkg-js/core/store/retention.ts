// Applies the engine's one retention rule to any collection of stored things.
import { rm } from "node:fs/promises";
import type { Engine, Kept, Limits } from "../../engine.ts";

export interface Collection {
  /** In the plural, for messages. */
  title: string;
  /** A function, if reading the settings should wait until there is something to prune. */
  limits: Limits | (() => Limits);
  list(): Promise<Kept[]>;
  /** For items that are more than a file or a folder. */
  remove?(paths: string[]): Promise<void>;
}

export async function removeAll(paths: string[]): Promise<void> {
  await Promise.all(paths.map((path) => rm(path, { recursive: true, force: true })));
}

export async function prune(collection: Collection, host: { engine: Engine }): Promise<void> {
  const items = await collection.list();
  if (items.length === 0) return;
  const limits = typeof collection.limits === "function" ? collection.limits() : collection.limits;
  const paths = host.engine.store({ ask: "expired", items, limits });
  if (paths.length > 0) await (collection.remove?.(paths) ?? removeAll(paths));
}
