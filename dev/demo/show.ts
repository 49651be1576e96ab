import { cpSync } from "node:fs";
import { join } from "node:path";
import { styleText } from "node:util";
import { scratchFolder } from "../testkit/pi.ts";

export const grouped = (number: number) => number.toLocaleString("en");

export function show(heading: string, text: string): void {
  console.log(`\n${styleText(["bold", "cyan"], `== ${heading} ==`)}\n${text}`);
}

export function conclude(text: string): void {
  console.log(styleText("bold", `\n${text}`));
}

export function copyOf(folder = join(import.meta.dirname, "project")): string {
  const copy = scratchFolder("checkout");
  cpSync(folder, copy, { recursive: true });
  return copy;
}
