// Makes docs/overlay.svg from a real Pi's screen, captured in tmux.
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { createCli } from "../testkit/cli.ts";
import { project } from "../testkit/tasks.ts";
import { openTerminal } from "../testkit/tmux.ts";
import { cachedPackage } from "./cached-package.ts";

interface Run {
  content: string;
  fg: string | null;
  bg: string | null;
  decorations: string[];
}

const [COLUMNS, CELL, LINE, MARGIN] = [100, 8.43, 16, 12];
const { ansiToJson } = createRequire(join(cachedPackage("anser@2.4.0"), "index.js"))("anser");

const cwd = project({
  ".pi/prompts/add-endpoint.md": `---\ndescription: Add a route, with its test\n---\nAdd the route $1 beside the others in src/routes/.\n\nValidate its input, return errors as the other routes do, and cover it with a test.\n`,
  ".pi/prompts/release-notes.md": "---\ndescription: Draft notes from the log\n---\nDraft release notes since $1.\n",
});
const cli = createCli({ cwd, settings: { theme: "dark" }, env: { COLORTERM: "truecolor" } });
const terminal = await openTerminal({ cli, args: ["--approve"], columns: COLUMNS, rows: 26 });
terminal.submit("/toolflow");
const plain = (await terminal.waitFor("Next task")).split("\n");
const [top, bottom] = [plain.findIndex((line) => line.includes("╭")), plain.findIndex((line) => line.includes("╯"))];
const runs: Run[] = ansiToJson(terminal.capture(true), { remove_empty: true });
terminal.close();

const shapes: string[] = [];
let [row, column] = [0, 0];
for (const { content, fg, bg, decorations } of runs) {
  for (const [index, text] of content.split("\n").entries()) {
    if (index > 0) [row, column] = [row + 1, 0];
    const places = [...text].map(() => (MARGIN + CELL * column++).toFixed(1));
    if (row < top || row > bottom) continue;
    const y = MARGIN + LINE * (row - top);
    if (bg)
      shapes.push(
        `<rect x="${places[0] ?? 0}" y="${y}" width="${CELL * places.length}" height="${LINE}" fill="rgb(${bg})"/>`,
      );
    const style = `${fg ? ` fill="rgb(${fg})"` : ""}${decorations.includes("bold") ? ' font-weight="bold"' : ""}`;
    // Each word is placed and sized by itself, so that the grid holds in any font.
    for (const { 0: word, index: at } of text.matchAll(/\S+/g)) {
      const place = `x="${places[at]}" y="${y + 12}" textLength="${(CELL * word.length).toFixed(1)}"`;
      shapes.push(`<text ${place}${style}>${word.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</text>`);
    }
  }
}
const [width, height] = [Math.round(2 * MARGIN + CELL * COLUMNS), 2 * MARGIN + LINE * (bottom - top + 1)];
writeFileSync(
  "docs/overlay.svg",
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="14" fill="#d4d4d4">
<title>ToolFlow's overlay</title>
<rect width="100%" height="100%" rx="6" fill="#18181e"/>
${shapes.join("\n")}
</svg>
`,
);
