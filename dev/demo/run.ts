// A digest, a shed and an undo, each in a real Pi with a scripted model.
import { showDigest } from "./digest.ts";
import { showShed } from "./shed.ts";
import { showUndo } from "./undo.ts";

await showDigest();
await showShed();
await showUndo();
