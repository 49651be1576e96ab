// Opens the overlay and acts on the choice. Without a terminal UI, prints what it would have listed.
import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { visibleWidth } from "@earendil-works/pi-tui";
import type { Host } from "../../core/host.ts";
import { messageOf, print } from "../../pi/output.ts";
import { oneLine } from "../../ui/lines.ts";
import { Cockpit } from "./cockpit.ts";
import type { Library, Template } from "./library.ts";
import { type Choice, Overlay } from "./overlay.ts";

export { Library } from "./library.ts";

const WIDEST_NAME = 30;

export async function open(host: Host, library: Library, ctx: ExtensionCommandContext, help: string): Promise<void> {
  if (ctx.mode !== "tui" || !host.display.options.overlay)
    return print(ctx, `${help}\n\n${listing(library.list(ctx))}`);
  const choice = await ctx.ui.custom<Choice>(
    (tui, theme, keybindings, close) =>
      new Overlay({ tui, theme, keybindings, close }, library, new Cockpit(host, ctx), ctx),
    { overlay: true, overlayOptions: { width: "100%", maxHeight: "100%", anchor: "center" } },
  );
  if (choice?.paste !== undefined) {
    const draft = ctx.ui.getEditorText();
    ctx.ui.setEditorText(draft.trim() ? `${draft}\n\n${choice.paste}` : choice.paste);
  }
  try {
    if (choice?.template) library.remember(choice.template);
  } catch (error) {
    host.warnOnce(ctx, "recent", `the list of recent templates could not be saved (${messageOf(error)}).`);
  }
  if (choice?.start) await host.commands.run(`start ${choice.start}`, ctx);
}

function listing(templates: Template[]): string {
  const width = templates.reduce((most, { name }) => Math.max(most, Math.min(WIDEST_NAME, visibleWidth(name))), 0);
  const rows = templates.map(({ name, origin, description, content }) => {
    const about = content?.problem ? `broken: ${content.problem}` : description;
    return `  ${oneLine(name)}${" ".repeat(Math.max(0, width - visibleWidth(name)))}  ${origin.padEnd(7)}  ${oneLine(about)}`;
  });
  return ["Templates", ...rows].join("\n");
}
