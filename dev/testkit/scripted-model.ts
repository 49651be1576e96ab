// An extension that gives Pi's command line a scripted model. To the prompt `run COMMAND` the model calls bash,
// and to anything else it says "Done." Each request is appended to $SCRIPTED_REQUESTS.
// While the file $SCRIPTED_TURNS lists turns, the model takes the next of them. A turn is a text, a tool and its
// input, or a list of those and of `{ thinking }`.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import * as ai from "@earendil-works/pi-ai";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function scriptedModel(pi: ExtensionAPI): void {
  const model = ai.fauxProvider({ provider: "scripted", models: [{ id: "scripted", contextWindow: 1_000_000 }] });
  const answer: ai.FauxResponseFactory = ({ messages }) => {
    model.appendResponses([answer]);
    appendFileSync(process.env.SCRIPTED_REQUESTS as string, `${JSON.stringify(messages)}\n`);
    const script = process.env.SCRIPTED_TURNS;
    const [turn, ...rest] = script ? JSON.parse(readFileSync(script, "utf8")) : [];
    if (script) writeFileSync(script, JSON.stringify(rest));
    if (typeof turn === "string") return ai.fauxAssistantMessage(turn);
    if (Array.isArray(turn)) {
      const blocks = turn.map((it) =>
        typeof it === "string"
          ? ai.fauxText(it)
          : it.thinking
            ? ai.fauxThinking(it.thinking)
            : ai.fauxToolCall(it.tool, it.input, { id: it.id }),
      );
      return ai.fauxAssistantMessage(blocks, { stopReason: "toolUse" });
    }
    if (turn) return ai.fauxAssistantMessage(ai.fauxToolCall(turn.tool, turn.input), { stopReason: "toolUse" });
    const last = messages.findLast(({ role }) => role === "user" || role === "toolResult");
    const command = last?.role === "user" && /^run (.+)/s.exec(ai.contentText(last.content))?.[1];
    if (!command) return ai.fauxAssistantMessage("Done.");
    return ai.fauxAssistantMessage(ai.fauxToolCall("bash", { command }), { stopReason: "toolUse" });
  };
  model.setResponses([answer]);
  pi.registerProvider(model.provider);
}
