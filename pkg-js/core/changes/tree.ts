// The project's files as they were last seen. A scan looks again, and returns what differs.
import { realpathSync } from "node:fs";
import { posix } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { PathClass } from "../../engine.ts";
import { orNothing, toEngine } from "../disk.ts";
import type { Blobs } from "./blobs.ts";
import { Checkout } from "./checkout.ts";
import { keepContent, keepingOf, type Unread, withinLimits } from "./contents.ts";
import {
  childOf,
  type Difference,
  type FileState,
  hasStamp,
  isFolder,
  isSameVersion,
  isTrace,
  isUnread,
  isWithin,
  namesOf,
  native,
  stateOf,
} from "./states.ts";

/** In a folder that is not watched whole, so many folders from the top are searched for protected files. */
export const MAX_SEARCHED_FOLDERS = 5000;
const MAX_IGNORED = { watched: 2000, listed: 50_000 };
/** The longest that a scan keeps Pi from anything else. */
const SLICE_MS = 4;
const GUARDED: PathClass[] = ["protected", "gitFolder", "gitTrace", "gitCache"];

export interface Scope {
  root: string;
  /** A `.git` outside the root. */
  git: string | undefined;
  /** Pi's own folders, which change all the time and may lie within the project. */
  excluded: Set<string>;
  isHome: boolean;
  maxFiles: number;
  classify(folder: string, names: string[]): PathClass[];
}

interface Pass {
  /** The states that were replaced. What is only met for the first time is not among them. */
  earlier: Map<string, FileState | undefined>;
  /** The folders to list, and whether each is new. */
  unlisted: Map<string, boolean>;
  unread: Unread[];
}

export class Tree {
  readonly states = new Map<string, FileState>();
  readonly checkouts = new Map<string, Checkout>();
  /** The protected files, and what shows git's work. */
  readonly guarded = new Set<string>();
  /** The ids of files that were as committed, and were copied all the same. */
  readonly cleanIds = new Set<string>();
  /** The paths whose state has changed since this was last cleared. */
  readonly touched = new Set<string>();
  /** False in a home folder, or one that is too large. Then it holds only what is guarded. */
  isWhole: boolean;
  hasScanned = false;
  readonly #scope: Scope;
  readonly #blobs: Blobs;
  readonly #listings = new Map<string, Set<string>>();
  /** The files that git does not watch for us. */
  readonly #polled = new Set<string>();
  #outdated: string[] = [];
  #ignoredCount = 0;
  #queue: Promise<unknown> = Promise.resolve();
  #sliceEnd = 0;
  #isClosed = false;

  constructor(scope: Scope, blobs: Blobs) {
    [this.#scope, this.#blobs, this.isWhole] = [scope, blobs, !scope.isHome];
  }

  scan(): Promise<Difference[]> {
    const scanned = this.#queue.then(() => this.#scan());
    // The caller gets the error. The next scan only needs its turn.
    this.#queue = scanned.catch(() => undefined);
    return scanned;
  }

  /** The ignore rules of this folder have changed. */
  reclassify(folder: string): void {
    this.#outdated.push(folder);
  }

  /** The innermost. */
  checkoutOf(path: string): Checkout | undefined {
    for (let folder = path; folder.length > this.#scope.root.length; ) {
      folder = folder.slice(0, folder.lastIndexOf("/"));
      if (this.checkouts.has(folder)) return this.checkouts.get(folder);
    }
    return undefined;
  }

  /** Keeps the stored contents from being pruned, and has the next scan store anew those that were. */
  async renew(): Promise<void> {
    for (const [path, state] of this.states) {
      if (this.#isDue()) await this.#pause();
      const { id } = state.version;
      if (isFolder(state) || isUnread(state) || state.content || this.#blobs.isBorrowed(id)) continue;
      if (this.#blobs.touch(id, state.stamp.size)) continue;
      state.isFresh = true;
      this.#polled.add(path);
    }
  }

  close(): void {
    this.#isClosed = true;
    for (const checkout of this.checkouts.values()) checkout.close();
  }

  async #scan(): Promise<Difference[]> {
    const isFirst = !this.hasScanned;
    this.#sliceEnd = performance.now() + SLICE_MS;
    const pass: Pass = { earlier: new Map(), unlisted: new Map(), unread: [] };
    const asked = Promise.all(this.checkouts.values().map((checkout) => checkout.suspects()));
    const outdated = this.#outdated.splice(0);
    try {
      const { root, git } = this.#scope;
      this.#look(root, "project", !isFirst, pass);
      if (git) this.#look(git, "gitFolder", false, pass);
      await this.#lookAgain(this.#listings.keys(), pass);
      for (const folder of outdated.length > 0 ? this.#listings.keys() : []) {
        if (outdated.some((top) => isWithin(top, folder))) pass.unlisted.set(folder, false);
      }
      await this.#lookAgain(this.#polled, pass);
      const suspects = await asked;
      const isReloaded = suspects.includes(undefined);
      if (isReloaded) for (const [path, state] of this.states) if (!isFolder(state)) this.#polled.add(path);
      await this.#lookAgain(isReloaded ? this.#polled : suspects.flatMap((paths) => paths ?? []), pass);
      for (const [folder, isNew] of pass.unlisted) await this.#list(folder, isNew, pass);
      const isTooLarge = await this.#read(pass.unread, isFirst);
      const differences = [...pass.earlier]
        .map(([path, before]) => ({ path, before, after: this.states.get(path) }))
        .filter(({ before, after }) => !isSameVersion(before?.version, after?.version));
      if (isTooLarge) this.#keepOnlyGuarded();
      this.hasScanned = true;
      return isFirst ? [] : differences;
    } catch (error) {
      this.#rewind(pass, isFirst);
      this.#outdated.push(...outdated);
      throw error;
    }
  }

  /** So that the next scan finds the same differences. */
  #rewind({ earlier, unlisted }: Pass, isFirst: boolean): void {
    if (isFirst) this.#forget(this.#scope.root);
    if (isFirst) this.states.clear();
    for (const [path, state] of isFirst ? [] : earlier) {
      if (state) this.#remember(path, { ...state, isFresh: true });
      else this.#forget(path);
      if (!state) this.#listings.get(posix.dirname(path))?.delete(posix.basename(path));
    }
    for (const folder of unlisted.keys()) Object.assign(this.states.get(folder) ?? {}, { isFresh: true });
  }

  async #lookAgain(paths: Iterable<string>, pass: Pass): Promise<void> {
    for (const path of paths) {
      if (this.#isDue()) await this.#pause();
      const known = this.states.get(path);
      if (known && !pass.earlier.has(path) && !pass.unlisted.has(path)) this.#look(path, known.class, false, pass);
    }
  }

  #look(path: string, pathClass: PathClass, isNew: boolean, pass: Pass): void {
    const known = this.states.get(path);
    const now = stateOf(path, pathClass, known);
    const checkout = isFolder(now) ? undefined : this.checkoutOf(path);
    if (now !== known) {
      if ((known || isNew) && !pass.earlier.has(path)) pass.earlier.set(path, known);
      if (known && (!now || (isFolder(known) && !isFolder(now)))) this.#forget(path, pass);
      if (now) this.#remember(path, now);
      if (isFolder(now)) pass.unlisted.set(path, isNew || (known !== undefined && !isFolder(known)));
      else if (now && !isTrace(pathClass) && !(known && isUnread(known) && hasStamp(known, now.stamp))) {
        pass.unread.push([path, now, checkout]);
      }
    }
    if (now && checkout?.notices(path, now)) this.#polled.delete(path);
  }

  #remember(path: string, state: FileState): void {
    this.states.set(path, state);
    this.touched.add(path);
    if (isFolder(state)) this.#polled.delete(path);
    else this.#polled.add(path);
    if (isFolder(state) && !this.#listings.has(path)) this.#listings.set(path, new Set());
    if (GUARDED.includes(state.class) && !isFolder(state)) this.guarded.add(path);
    else this.guarded.delete(path);
  }

  /** With all that it holds. With a `pass`, they count as deleted. */
  #forget(path: string, pass?: Pass): void {
    const known = this.states.get(path);
    if (known) this.touched.add(path);
    if (known && pass && !pass.earlier.has(path)) pass.earlier.set(path, known);
    for (const name of this.#listings.get(path) ?? []) this.#forget(childOf(path, name), pass);
    for (const paths of [this.states, this.#listings, this.#polled, this.guarded]) paths.delete(path);
    if (posix.basename(path) !== ".git") return;
    this.checkouts.get(posix.dirname(path))?.close();
    if (!this.checkouts.delete(posix.dirname(path))) return;
    for (const [file, state] of this.states) if (!isFolder(state)) this.#polled.add(file);
  }

  async #list(folder: string, isNew: boolean, pass: Pass): Promise<void> {
    const [state, earlier] = [this.states.get(folder), this.#listings.get(folder)];
    const names = state && this.#hasRoomFor(state) ? namesOf(folder) : undefined;
    if (!names || !earlier) return;
    if (names.some((name) => name === ".git/" || name === ".git")) await this.#openCheckout(folder);
    const checkout = this.checkoutOf(childOf(folder, "."));
    const hasListed = pass.earlier.has(folder) || earlier.size > 0;
    const classes = this.#scope.classify(folder, names);
    this.#listings.set(folder, new Set(names.map((name) => name.replace(/\/$/, ""))));
    for (const name of earlier.difference(this.#listings.get(folder) ?? earlier))
      this.#forget(childOf(folder, name), pass);
    for (const [at, name] of names.entries()) {
      if (this.#isDue()) await this.#pause();
      const path = childOf(folder, name);
      const pathClass = this.#watchedAs(path, name.endsWith("/"), classes[at] ?? "disposable", checkout);
      const known = this.states.get(path);
      if (!pathClass) this.#forget(path);
      else if (known) this.#reclassify(path, known, pathClass);
      else this.#look(path, pathClass, isNew || (hasListed && !earlier.has(posix.basename(path))), pass);
      if (pathClass === "protected" && this.states.get(path)?.version.kind === "link") this.#followLink(path, pass);
    }
  }

  #reclassify(path: string, state: FileState, pathClass: PathClass): void {
    if (state.class !== pathClass) this.#remember(path, Object.assign(state, { class: pathClass }));
  }

  #hasRoomFor(folder: FileState): boolean {
    if (folder.class === "gitFolder") return true;
    if (folder.class === "ignored" && this.#ignoredCount > MAX_IGNORED.listed) return false;
    return !this.#hasTooManyFiles();
  }

  #hasTooManyFiles(): boolean {
    const { maxFiles } = this.#scope;
    const files = this.states.size - this.#listings.size - this.guarded.size;
    return this.isWhole && (files > maxFiles || this.#listings.size > maxFiles + MAX_SEARCHED_FOLDERS);
  }

  /** What git tracks is the project's, whatever the ignore rules say. */
  #watchedAs(path: string, isSubfolder: boolean, pathClass: PathClass, checkout: Checkout | undefined) {
    if (this.states.get(path)?.protectedAs) return "protected";
    if (this.#scope.excluded.has(path)) return undefined;
    if (GUARDED.includes(pathClass)) return pathClass;
    const isOutOfScope = pathClass === "disposable" || pathClass === "onDemand";
    if (!this.isWhole) {
      const hasRoom = this.states.has(path) || this.#listings.size < MAX_SEARCHED_FOLDERS;
      return isSubfolder && hasRoom && !isOutOfScope ? pathClass : undefined;
    }
    if (pathClass !== "live" && checkout?.tracks(path)) return "project";
    if (pathClass !== "ignored" || this.states.has(path)) return isOutOfScope ? undefined : pathClass;
    return ++this.#ignoredCount <= MAX_IGNORED.watched || isSubfolder ? pathClass : undefined;
  }

  async #openCheckout(folder: string): Promise<void> {
    const isTop = folder === this.#scope.root;
    if (this.checkouts.has(folder) || !this.isWhole || this.states.get(folder)?.class === "ignored") return;
    const checkout = await Checkout.open(folder, this.#blobs, isTop);
    if (checkout) this.checkouts.set(folder, checkout);
    if (this.#isClosed) this.close();
  }

  /** What is written through a protected link lands in the file that it leads to. */
  #followLink(link: string, pass: Pass): void {
    const target = orNothing(() => toEngine(realpathSync.native(native(link))));
    const state = target && !this.guarded.has(target) ? stateOf(target, "protected") : undefined;
    if (!target || state?.version.kind !== "file") return;
    this.#remember(target, Object.assign(state, { protectedAs: link }));
    pass.unread.push([target, state]);
  }

  /** Returns whether the project is too large to be watched whole. Then its first scan copies nothing. */
  async #read(unread: Unread[], isFirst: boolean): Promise<boolean> {
    const toCopy = unread.filter(([path, state, checkout]) => {
      const id = state.class === "protected" ? undefined : checkout?.lend(path, state);
      if (id) state.version.id = id;
      return !id;
    });
    const groups = Map.groupBy(toCopy, ([, state]) => keepingOf(state.class));
    const isTooLarge =
      this.#hasTooManyFiles() || (isFirst && !withinLimits(groups.get("store") ?? [], "store").isWhole);
    for (const [keeping, files] of groups) {
      for (const file of isTooLarge && isFirst && keeping !== "protected" ? [] : withinLimits(files, keeping).fitting) {
        if (this.#isDue()) await this.#pause();
        const [path, state, checkout] = file;
        keepContent(file, keeping, this.#blobs);
        if (checkout?.isClean(path, state)) this.cleanIds.add(state.version.id);
      }
    }
    return isTooLarge;
  }

  #keepOnlyGuarded(): void {
    this.isWhole = false;
    for (const checkout of this.checkouts.values()) checkout.close();
    this.checkouts.clear();
    for (const folder of [...this.#listings.keys()].slice(MAX_SEARCHED_FOLDERS)) this.#forget(folder);
    for (const [path, state] of this.states) if (!isFolder(state) && !this.guarded.has(path)) this.#forget(path);
    for (const path of this.guarded) this.#polled.add(path);
    // What the walk did not reach is searched by the next scan.
    this.reclassify(this.#scope.root);
  }

  #isDue(): boolean {
    return performance.now() > this.#sliceEnd;
  }

  async #pause(): Promise<void> {
    await setImmediate();
    if (this.#isClosed) throw new Error("the session has ended");
    this.#sliceEnd = performance.now() + SLICE_MS;
  }
}
