// Takes a Pi tool result apart: the call, the output proper, and where the whole of it is.
import { tmpdir } from "node:os";
import { basename, dirname, resolve } from "node:path";
import type { BashToolDetails, ToolResultEvent } from "@earendil-works/pi-coding-agent";
import type { Call } from "../engine.ts";
import { textOf } from "./messages.ts";

export interface Result {
  call: Call;
  /** Costs a copy of the text, which most results never need. */
  encode(): {
    /** What Pi would send. */
    sent: Buffer;
    /** The whole output, or the path of the file in which Pi saved it. */
    output: Buffer | string;
  };
}

const SHELLS = ["bash", "powershell"];
const STATUS = /^Command (?:exited with code -?\d+$|(aborted$|timed out after |terminated without ))/;
const TRUNCATION_NOTE = /^\[Showing (?:lines|last) [^\n]*?\. (?:Full output: ([^\n]+)|Could not save [^\n]+)\]$/;
const MCP_TRUNCATION_NOTE = /\n\[(?:Full output: [^\n]+|Could not save the full output: [^\n]+)\]$/;

/** Returns nothing where the whole output cannot be had, or is not what the model was about to get. */
export function resultOf(event: ToolResultEvent): Result | undefined {
  const text = textOf(event.content);
  const isShell = SHELLS.includes(event.toolName);
  const parts = isShell ? shellParts(text, event) : toolParts(text, event);
  if (!parts) return undefined;

  const { status = "", interrupted = false, file, trailer = "" } = parts;
  const input = isShell ? String(event.input.command) : JSON.stringify(event.input);
  return {
    call: { tool: event.toolName, isShell, input, failed: event.isError, status, interrupted, truncated: !!file },
    encode() {
      const sent = Buffer.from(text);
      return { sent, output: file ?? sent.subarray(0, sent.length - Buffer.byteLength(trailer)) };
    },
  };
}

interface Parts {
  status?: string;
  interrupted?: boolean;
  file?: string | undefined;
  /** The end of the text, which is Pi's and not the command's. */
  trailer?: string;
}

function shellParts(text: string, event: ToolResultEvent): Parts | undefined {
  const lastLine = text.slice(text.lastIndexOf("\n") + 1);
  const ending = event.isError ? STATUS.exec(lastLine) : null;
  // Pi failed to start the command, or another extension has reworded the result.
  if (event.isError && !ending) return undefined;
  const trailer = ending ? text.slice(-lastLine.length - 2) : "";
  const parts = { status: ending ? lastLine : "Command exited with code 0", interrupted: !!ending?.[1], trailer };

  const body = text.slice(0, text.length - trailer.length);
  const note = TRUNCATION_NOTE.exec(body.slice(body.lastIndexOf("\n") + 1));
  // After a time-out or an abort there are no details, and only the note names the file.
  if (parts.interrupted) return !note ? parts : isPiOutputFile(note[1]) ? { ...parts, file: note[1] } : undefined;

  const { truncation, fullOutputPath } = (event.details ?? {}) as BashToolDetails;
  if (!truncation?.truncated) return parts;
  // An earlier extension may have masked secrets in the text or added to it, and the file would undo that.
  // Pi drops `structuredContent` when an extension replaces the text.
  const isUnchanged = event.structuredContent && note && body === `${truncation.content}\n\n${note[0]}`;
  return isUnchanged && fullOutputPath ? { ...parts, file: fullOutputPath } : undefined;
}

function toolParts(text: string, event: ToolResultEvent): Parts | undefined {
  const file = (event.details as { fullOutputPath?: unknown } | undefined)?.fullOutputPath;
  if (file === undefined) return MCP_TRUNCATION_NOTE.test(text.slice(-2000)) ? undefined : {};
  const isUnchanged = event.structuredContent !== undefined || !event.toolName.startsWith("mcp__");
  return isUnchanged && typeof file === "string" && isPiOutputFile(file) ? { file } : undefined;
}

/** A command's own output could imitate Pi's note, so a path from the text is not taken on trust. */
function isPiOutputFile(path: string | undefined): boolean {
  return !!path && resolve(dirname(path)) === resolve(tmpdir()) && /^pi-[a-z]+-[0-9a-f]{16}\.\w+$/.test(basename(path));
}
