// If Pi is killed during a call, the resumed session can still take the call back. So before a call runs, what it could
// replace is written to `<agent folder>/toolflow/checkpoints/open/`.
import { hash, randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { FileChange, Left, Version } from "../../engine.ts";
import { orNothing, statsOf } from "../disk.ts";
import { appendLines, readRecord, storePath } from "../store/files.ts";
import { capture, type Reach } from "./capture.ts";
import { append, storeRecord } from "./journal.ts";
import { isAlive } from "./neighbours.ts";
import type { Project } from "./project.ts";
import { isFolder, isSameVersion, tickOf } from "./states.ts";
import type { Window } from "./window.ts";

const VERSION = 1;
/** The file's time is renewed this often, which tells when Pi was killed. */
const HEARTBEAT_MS = 1000;

/** A stored format. */
interface OpenCall {
  version: typeof VERSION;
  pid: number;
  startedAt: number;
  named: [string, Reach][];
  before: [string, Version][];
  /** If the project was scanned: a file with a line of `[path, version or null]` for each that is not as committed. */
  listing?: string;
}

const fileOf = (session: string) => storePath("snapshots", "open", `call-${hash("sha256", session).slice(0, 20)}`);

export const hasOpenCall = (session: string) => statsOf(fileOf(session)) !== undefined;

export class Recovery {
  readonly #project: Project;
  readonly #file: string;
  readonly #listing = `${process.pid}-${randomUUID()}.jsonl`;
  readonly #listed = new Set<string>();
  #hasListed = false;
  #hasFolder = false;
  #heartbeat: NodeJS.Timeout | undefined;

  constructor(project: Project, session: string) {
    [this.#project, this.#file] = [project, fileOf(session)];
  }

  /** On a full disk the call runs all the same, and can be taken back unless Pi is killed too. */
  open({ startedAt, named, before, isScanned }: Window): void {
    const call: OpenCall = {
      version: VERSION,
      pid: process.pid,
      startedAt,
      named: [...named],
      before: [...before].map(([path, { version }]) => [path, version]),
    };
    try {
      if (isScanned && this.#project.tree.isWhole) call.listing = this.#updateListing();
      // A torn file is no record, and then the call has not begun. So it needs no draft.
      if (!this.#hasFolder) mkdirSync(dirname(this.#file), { recursive: true, mode: 0o700 });
      this.#hasFolder = true;
      writeFileSync(this.#file, JSON.stringify(call), { mode: 0o600 });
    } catch (error) {
      this.#project.host.recover(error);
    }
    this.#heartbeat ??= setInterval(
      () => orNothing(() => utimesSync(this.#file, new Date(), new Date())),
      HEARTBEAT_MS,
    ).unref();
  }

  close(): void {
    if (this.#heartbeat) orNothing(() => rmSync(this.#file));
    clearInterval(this.#heartbeat);
    this.#heartbeat = undefined;
  }

  dispose(): void {
    this.close();
    if (this.#hasListed) orNothing(() => rmSync(storePath("snapshots", "open", this.#listing)));
  }

  /** Records what the call of a killed Pi changed. */
  async recover(): Promise<void> {
    const project = this.#project;
    const isSound = ({ version, named, before }: OpenCall) =>
      version === VERSION && [named, before].every(Array.isArray);
    const call = readRecord(this.#file, isSound);
    if (!call || isAlive(call.pid)) return;
    const killedAt = (statsOf(this.#file)?.mtimeMs ?? 0) + 2 * HEARTBEAT_MS;
    await project.catchUp();
    const { states } = capture(project, new Map(call.named), true);
    const earlier = call.listing ? this.#readListing(call.listing) : new Map<string, Version | null>();
    for (const path of states.keys()) earlier.set(path, null);
    for (const [path, version] of call.before) earlier.set(path, version);

    const [changes, left]: [FileChange[], Left[]] = [[], []];
    for (const [path, before] of earlier) {
      const now = states.get(path) ?? project.tree.states.get(path);
      const changedAt = now?.stamp.ctimeMs ?? killedAt;
      if (isSameVersion(before ?? undefined, now?.version) || changedAt < call.startedAt - tickOf(changedAt)) continue;
      const isPrivate = now?.class !== "project";
      if (changedAt <= killedAt)
        changes.push({ path, isPrivate, ...(before && { before }), ...(now && { after: now.version }) });
      else if (before?.id) left.push({ path, reason: "conflict", earlier: before });
    }
    await project.blobs.keep([...changes.map(({ before }) => before?.id), ...left.map(({ earlier }) => earlier?.id)]);
    if (changes.length + left.length > 0)
      append(project.host, { kind: "call", id: storeRecord(project, { changes, left }) });
    rmSync(this.#file);
  }

  /** Adds what has changed since the last call. Returns the file's name. */
  #updateListing(): string {
    const { tree } = this.#project;
    const committed = this.#hasListed
      ? []
      : [...tree.checkouts.values()].flatMap(({ committed }) => [...committed.keys()]);
    const lines = [...tree.touched, ...committed.filter((path) => !tree.states.has(path))].flatMap((path) => {
      const state = tree.states.get(path);
      const isCommitted = state && state.version.id === tree.checkoutOf(path)?.committed.get(path);
      if (isFolder(state) || (isCommitted && !this.#listed.has(path))) return [];
      this.#listed.add(path);
      return JSON.stringify([path, state?.version ?? null]);
    });
    if (lines.length > 0 || !this.#hasListed) appendLines(storePath("snapshots", "open", this.#listing), lines);
    this.#hasListed = true;
    tree.touched.clear();
    return this.#listing;
  }

  /** What each file was before the call. One that is neither listed nor committed did not exist. */
  #readListing(name: string): Map<string, Version | null> {
    const { tree, blobs } = this.#project;
    const earlier = new Map<string, Version | null>();
    const lines = orNothing(() => readFileSync(storePath("snapshots", "open", name), "utf8").split("\n"));
    if (!lines) return earlier;
    for (const [path, state] of tree.states) if (state.class === "project" && !isFolder(state)) earlier.set(path, null);
    const usual = {
      kind: "file",
      mode: 0o644,
      owner: tree.states.get(this.#project.root)?.version.owner ?? [0, 0],
    } as const;
    for (const { committed, commonFolder } of tree.checkouts.values()) {
      for (const [path, id] of committed) {
        earlier.set(path, { ...(tree.states.get(path)?.version ?? usual), id } as Version);
        blobs.borrow(id, commonFolder);
      }
    }
    for (const line of lines) orNothing(() => earlier.set(...(JSON.parse(line) as [string, Version | null])));
    return earlier;
  }
}
