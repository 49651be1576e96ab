import { createRequire } from "node:module";

/** Makes a method of the loaded module really trap, by handing it a pointer far outside its memory. */
export function trapNext(type, method, isMeant = () => true) {
  const { prototype } = createRequire(import.meta.url)("../../pkg-js/wasm/toolflow.cjs")[type];
  const original = prototype[method];
  prototype[method] = function (...args) {
    return original.apply(isMeant(...args) ? { __wbg_ptr: 0xfff0_0000 } : this, args);
  };
}

export const trapRouter = (type) => trapNext("Router", "update", (event) => event[type] !== undefined);
