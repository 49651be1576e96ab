// Carries out the engine's findings. No version leaves the project before a copy of it is safe.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Displaced } from "../../core/store/displaced.ts";
import { isSameVersion, restore, type Version, versionOf } from "../../core/versions.ts";
import type { Finding, Handled } from "../../engine.ts";
import { confirmUnbidden, messageOf } from "../../pi/output.ts";

/** `asker` is missing when there is nobody to ask. */
export async function remedy(
  findings: Finding[],
  earlierOf: (path: string) => Version | undefined,
  store: Displaced,
  asker: ExtensionContext | undefined,
): Promise<Handled[]> {
  const handled = findings.map((finding): Handled => ({ finding, isRestored: false }));

  function keepEarlier(one: Handled): void {
    const earlier = earlierOf(one.finding.path);
    try {
      if (earlier?.content) one.keptAt ??= store.keep(one.finding.path, earlier, "as it was before a call");
    } catch (error) {
      one.error ??= messageOf(error);
    }
  }

  function putBack(one: Handled): void {
    const { path } = one.finding;
    try {
      // Read only now, since the user may have saved the file again while being asked.
      const [earlier, present] = [earlierOf(path), versionOf(path)];
      // Another Pi may have put it back already.
      const isBack = isSameVersion(earlier, present);
      const isInTheWay = present && !isBack && !present.stats.isDirectory();
      const keptAt = isInTheWay ? store.keep(path, present, "as a call left it") : undefined;
      if (earlier && !isBack) restore(path, earlier);
      Object.assign(one, { isRestored: true, keptAt, error: undefined });
    } catch (error) {
      one.error = messageOf(error);
      keepEarlier(one);
    }
  }

  const inQuestion = asker ? handled.filter(({ finding }) => finding.remedy === "revert") : [];
  for (const one of handled) {
    // What is in question is kept first, in case Pi ends while it waits for the answer.
    if (one.finding.remedy === "report" || inQuestion.includes(one)) keepEarlier(one);
    else putBack(one);
  }
  for (const one of inQuestion) {
    const question = `${one.finding.shown} changed while the agent's call ran. Put it back?`;
    const choices =
      "Yes restores the earlier version. Choose No if you saved it yourself. The other version is kept either way.";
    if (asker && (await confirmUnbidden(asker, question, choices))) putBack(one);
  }
  return handled;
}
