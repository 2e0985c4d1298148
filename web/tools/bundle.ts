// Gathers the site in dist/. `build` runs it from web/, once the engine is in generated/.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { licences } from "./licences";

const ENGINE = "generated/oddsmith_bg.wasm";
/** The dictionary is what a browser must set aside. Code has no alignment for `pb` to use. */
const PACKING = ["--lzma2=preset=9e,lc=4,pb=0,dict=2MiB", "--check=crc32"];
const SCRIPTS = "../scripts";

function filesIn(folder: string, ending: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  return names
    .filter((name) => name.endsWith(ending))
    .sort()
    .map((name) => join(folder, name));
}

/** Each is titled by the first sentence of its opening comment. A browser cannot run those that `use` a file. */
function examples(): typeof EXAMPLES {
  const example = (path: string): (typeof EXAMPLES)[number] => {
    const script = readFileSync(path, "utf8");
    const comment = /^(?:#.*\r?\n)*/.exec(script)?.[0].replace(/^#/gm, "").replace(/\s+/g, " ").trim();
    return { title: comment?.split(/(?<=[.?!]) /)[0] || basename(path, ".dice"), script };
  };
  return filesIn(SCRIPTS, ".dice")
    .map(example)
    .filter(({ script }) => !/^\s*use\s+"/m.test(script));
}

const hash = createHash("sha256");
for (const path of [ENGINE, "package-lock.json", ...filesIn("src", ".ts"), ...filesIn("src", ".css")]) {
  hash.update(readFileSync(path));
}
const define = { EXAMPLES: JSON.stringify(examples()) };
const mark = hash.update(define.EXAMPLES).digest("hex").slice(0, 10);

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
writeFileSync("dist/oddsmith.wasm.xz", execFileSync("xz", [...PACKING, "--stdout", ENGINE], { maxBuffer: 2 ** 24 }));
for (const path of filesIn("static", "")) {
  writeFileSync(join("dist", basename(path)), readFileSync(path, "utf8").replaceAll("?BUILD", `?${mark}`));
}

const common: BuildOptions = {
  bundle: true,
  minify: true,
  outdir: "dist",
  target: ["chrome111", "firefox115", "safari16.4"],
  define: { ...define, BUILD: JSON.stringify(mark) },
  logLevel: "warning",
};
const modules = { page: "src/page/main.ts", frame: "src/embed/frame.ts" };
const scripts = { worker: "src/engine/worker.ts", embed: "src/embed/embed.ts" };
await build({ ...common, entryPoints: modules, format: "esm", splitting: true });
await build({ ...common, entryPoints: scripts, format: "iife", loader: { ".css": "text" } });
await build({ ...common, entryPoints: { page: "src/page/page.css" } });
writeFileSync("dist/licences.txt", licences());
