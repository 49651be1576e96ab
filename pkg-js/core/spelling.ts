// The engine spells paths in one way on every system: with forward slashes, `C:\x` as `/c/x`, `\\server\share` as
// `/unc/server/share`, and on a Mac, whose disks take an accent in either form, with accents composed.

export function spellingOn(platform: NodeJS.Platform) {
  const composed = (text: string) => (platform === "darwin" ? text.normalize("NFC") : text);

  function toEngine(path: string): string {
    if (platform !== "win32") return composed(path);
    return path
      .replaceAll("\\", "/")
      .replace(/^\/\/[?.]\/(unc\/)?/i, (_, isShare) => (isShare ? "//" : ""))
      .replace(/^([a-z]):/i, (_, drive) => `/${drive.toLowerCase()}`)
      .replace(/^\/\/(?=[^/]+\/)/, "/unc/");
  }

  function toNative(path: string): string {
    if (platform !== "win32") return path;
    return path.replace(/^\/unc\/(?=[^/]+\/)/, "//").replace(/^\/([a-z])(\/|$)/i, "$1:/");
  }

  return { composed, toEngine, toNative };
}
