// The strings inside a call's input or a result, whatever its shape.

const MAX_DEPTH = 32;

/** A copy in which each string is replaced, given the name of its field. Parts that do not change are shared. */
export function mapStrings<Value>(value: Value, map: (text: string, field: string) => string): Value {
  const open = new Set<unknown>();
  function visit(part: unknown, field: string): unknown {
    if (typeof part === "string") return map(part, field);
    if (!isData(part) || open.has(part) || open.size > MAX_DEPTH) return part;
    const isList = Array.isArray(part);
    let copy: Record<string, unknown> | undefined;
    open.add(part);
    for (const [name, old] of Object.entries(part)) {
      const changed = name === "data" && part.type === "image" ? old : visit(old, isList ? field : name);
      if (Object.is(changed, old)) continue;
      copy ??= Object.assign(isList ? [] : {}, part);
      copy[name] = changed;
    }
    open.delete(part);
    return copy ?? part;
  }
  return visit(value, "") as Value;
}

/** Each with the name of its field, in the order in which `mapStrings` meets them. */
export function stringsIn(value: unknown): [field: string, text: string][] {
  const found: [string, string][] = [];
  mapStrings(value, (text, field) => {
    found.push([field, text]);
    return text;
  });
  return found;
}

function isData(part: unknown): part is Record<string, unknown> {
  return typeof part === "object" && part !== null && !ArrayBuffer.isView(part) && !(part instanceof Date);
}
