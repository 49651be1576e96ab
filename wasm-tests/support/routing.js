import { getCurrentSystemPrompt, getCurrentTools } from "@earendil-works/pi-ai";
import { install } from "../../dev/testkit/catalog.ts";
import { openPi } from "../../dev/testkit/pi.ts";

export const declaredIn = (messages) => getCurrentTools(messages).map(({ name }) => name);
export const extrasIn = (messages) => declaredIn(messages).filter((name) => name.startsWith("mcp__"));

/** A Pi with the test catalog that closes with the test. `api` is another extension's view of it. */
export async function openRouted(t, { extensions = [(pi) => install(pi)], ...options } = {}) {
  let api;
  const events = [];
  const neighbour = (pi) => {
    api = pi;
    for (const name of ["tool-selected", "routing-decision", "tool-complete"]) {
      pi.events.on(`tool-router:${name}`, (data) => events.push({ event: name, ...data }));
    }
  };
  const pi = await openPi({ ...options, extensions: [...extensions, neighbour] });
  t.after(pi.close);
  return {
    ...pi,
    api: () => api,
    events: (name) => events.filter(({ event }) => event === name),
    /** These three look at the latest request. */
    declared: () => declaredIn(pi.requests.at(-1)),
    extras: () => extrasIn(pi.requests.at(-1)),
    system: () => getCurrentSystemPrompt(pi.requests.at(-1)),
    /** Types a command and returns what the user was told. */
    async command(text) {
      await pi.ask(text);
      return pi.notices.at(-1);
    },
  };
}
