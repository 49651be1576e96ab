import { createRequire } from "node:module";

/** Makes a method of the loaded module really trap, by handing it a pointer far outside its memory. */
export function trapNext(type, method) {
  const { prototype } = createRequire(import.meta.url)("../../pkg-js/wasm/toolflow.cjs")[type];
  const original = prototype[method];
  prototype[method] = (...args) => original.apply({ __wbg_ptr: 0xfff0_0000 }, args);
}
