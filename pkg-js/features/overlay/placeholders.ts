// A template's `$1`, `$@` and defaults, by the rules of Pi's docs/prompt-templates.md. Pi does not export its own.

const PLACEHOLDER = /\$\{(\d+|@|ARGUMENTS):-([^}]*)\}|\$\{@:(\d+)(?::(\d+))?\}|\$(\d+|@|ARGUMENTS)/g;

export interface Blank {
  /** As it is shown: `$1`, `$@` or `${@:2}`. */
  name: string;
  fallback: string | undefined;
}

function blankOf([whole, withDefault, fallback, , , bare]: (string | undefined)[]): Blank {
  const target = withDefault ?? bare;
  return { name: target ? `$${target.replace("ARGUMENTS", "@")}` : (whole ?? ""), fallback };
}

/** Each once, in the order of the text. */
export function blanksOf(body: string): Blank[] {
  const uses = Map.groupBy(body.matchAll(PLACEHOLDER).map(blankOf), ({ name }) => name);
  return [...uses].map(([name, blanks]) => ({ name, fallback: blanks.find((it) => it.fallback)?.fallback }));
}

/** A blank with no answer takes its default. With none it stays as it is, since it may be a price or shell code. */
export function fill(body: string, answers: Map<string, string>): string {
  return body.replace(PLACEHOLDER, (...match: string[]) => {
    const { name, fallback } = blankOf(match);
    return answers.get(name) || (fallback ?? match[0] ?? "");
  });
}

/** What `/name <typed>` sends. */
export function expand(body: string, typed: string): string {
  const words = [...typed.matchAll(/(?=\S)(?:(["'])((?:\\\1|(?!\1).)*)\1)?(\S*)/gs)].map(
    ([, quote, quoted = "", rest]) => quoted.replaceAll(`\\${quote}`, quote ?? "") + rest,
  );
  return body.replace(PLACEHOLDER, (...match: string[]) => {
    const [, , , from, count] = match;
    const start = Math.max(0, Number(from) - 1);
    if (from) return words.slice(start, count ? start + Number(count) : undefined).join(" ");
    const { name, fallback = "" } = blankOf(match);
    return (name === "$@" ? words.join(" ") : words[Number(name.slice(1)) - 1]) || fallback;
  });
}
