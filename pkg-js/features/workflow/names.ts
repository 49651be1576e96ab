export { BRIEF, END_TOOL } from "../../core/names.ts";

/** The type of ToolFlow's other messages to the model. */
export const NOTE = "toolflow-note";
/** The owner of the phase's claim on the tools, and the key of the footer's item. */
export const OWNER = "toolflow";
