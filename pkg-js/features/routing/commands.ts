// `/toolflow tools`, `/toolflow route` and `/tool-router-stats`.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Records } from "../../core/store/analytics.ts";
import { print } from "../../pi/output.ts";
import type { Parts } from "./parts.ts";
import type { Overview } from "./screens/overview.ts";

const DISABLED = "Routing is switched off by toolflow.routing.enabled in settings.json.";

export function addCommands({ host, mounting, plugins }: Parts, records: Records): void {
  const { pi } = host;

  function whyOff(): string | undefined {
    const { isEnabled, isOn, extraTokens } = mounting.state;
    if (!isEnabled) return DISABLED;
    if (mounting.isOn) return undefined;
    if (!mounting.catalog.hasLoader)
      return "Routing is off: the command line's choice of tools leaves out mount_tools.";
    if (isOn) return `Routing is off: this task's toolchain is "${host.phase.current?.toolchain}".`;
    const threshold = host.settings.routing?.thresholdTokens?.toLocaleString("en");
    return `Routing is off: the extra tools take ~${extraTokens.toLocaleString("en")} tokens, and it starts above ${threshold}.`;
  }

  function overview(): Overview {
    mounting.refresh();
    const rows = mounting.report({ listTools: true }).tools;
    const active = new Set(pi.getActiveTools());
    // Before the first prompt Pi still has every tool on, which no request will see.
    const isWaiting = mounting.isOn && !mounting.isRouting;
    const tools = rows
      .filter(({ exposure }) => exposure !== "core")
      .map((row) => ({ ...row, isMounted: isWaiting ? row.reason !== undefined : active.has(row.name) }));
    return { tools, whyOff: whyOff() };
  }

  function pin(name: string, isPinned: boolean): string[] {
    mounting.refresh();
    if (!mounting.isOn) throw new Error(whyOff());
    const { tools } = mounting.send(isPinned ? { pin: name } : { unpin: name });
    mounting.apply(false);
    return tools;
  }

  host.commands.add({
    name: "tools",
    argument: "[pin|unpin <name>]",
    description: "Show what is mounted and why; pin tools",
    choices: () => {
      const extras = mounting.catalog.tools.filter(({ exposure }) => exposure !== "core").map(({ info }) => info);
      const servers = extras.flatMap(({ namespace }) => namespace?.name.replace(/^mcp__/, "") ?? []);
      const names = [...new Set(servers), ...extras.map(({ name }) => name)];
      return ["pin", "unpin"].flatMap((verb) => names.map((name) => ({ value: `${verb} ${name}` })));
    },
    async run(argument, ctx) {
      if (argument) {
        const [typed = "", ...names] = argument.split(/[\s,]+/).filter(Boolean);
        const verb = typed.toLowerCase();
        if (!["pin", "unpin"].includes(verb) || names.length === 0)
          throw new Error("say pin or unpin, and a tool or server.");
        for (const name of names)
          await print(ctx, `${verb === "pin" ? "Pinned" : "Unpinned"} ${pin(name, verb === "pin").join(", ")}.`);
        return;
      }
      const now = overview();
      if (ctx.mode !== "tui" || now.whyOff)
        return print(ctx, (await import("./screens/overview.ts")).overviewText(now));
      const [{ showPanel }, { ToolList }] = await Promise.all([
        import("../../ui/panel.ts"),
        import("./screens/tool-list.ts"),
      ]);
      await showPanel(ctx, (screen) => new ToolList(screen, overview, pin));
    },
  });

  host.commands.add({
    name: "route",
    argument: "<text>",
    description: "Explain what a prompt would mount",
    async run(text, ctx) {
      if (!text) throw new Error("give the text of a prompt, as in /toolflow route list my open issues");
      if (!mounting.refresh().isEnabled) return print(ctx, DISABLED);
      const decision = mounting.explain(plugins.consult(mounting.requestFor(text)).request);
      const { decisionText } = await import("./screens/overview.ts");
      await print(ctx, decisionText(decision, overview(), plugins.allProblems()));
    },
  });

  async function showStatistics(ctx: ExtensionContext): Promise<void> {
    const { retentionDays, keepsRecords } = mounting.state;
    const statistics = await records.follow(retentionDays);
    const read = () => ({ ...statistics(), retentionDays, keepsRecords });
    const { Dashboard, statisticsText } = await import("./screens/dashboard.ts");
    if (ctx.mode !== "tui") return print(ctx, statisticsText(read()));
    const { showPanel } = await import("../../ui/panel.ts");
    await showPanel(ctx, (screen) => new Dashboard(screen, read));
  }

  host.addCommand("tool-router-stats", {
    description: "Calls, success rate, latency and cost by tool, and routing's recent decisions",
    handler: (_argument, ctx) => showStatistics(ctx),
  });
}
