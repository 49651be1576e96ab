import { join } from "node:path";
import { PACKAGE } from "../../dev/testkit/pi.ts";
import { SMALL_PROJECT } from "../../dev/testkit/tasks.ts";
import { SECRET } from "./guard-project.js";

export const FILES = { ...SMALL_PROJECT, ".env": SECRET };
export const ORDERS = [
  ["before ToolFlow", (other) => [other, PACKAGE]],
  ["after ToolFlow", (other) => [PACKAGE, other]],
];

export const example = (name) =>
  join(PACKAGE, "node_modules/@earendil-works/pi-coding-agent/examples/extensions", name);
export const call = (tool, input = {}) => ({ tool, input });
