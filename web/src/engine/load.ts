import { XzReadableStream } from "xz-decompress";
import start from "../../generated/oddsmith";

/** Compiles the engine once for every worker to come, and starts a copy here for highlighting, help and links. */
export async function loadEngine(): Promise<WebAssembly.Module> {
  const response = await fetch(`oddsmith.wasm.xz?${BUILD}`);
  if (!response.ok || !response.body) throw new Error(`oddsmith.wasm.xz: ${response.status} ${response.statusText}`);
  // It comes packed, since xz saves a quarter over gzip and many hosts compress no WebAssembly at all.
  const typed = new Response(new XzReadableStream(response.body), { headers: { "Content-Type": "application/wasm" } });
  const module = await WebAssembly.compileStreaming(typed);
  await start({ module_or_path: module });
  return module;
}
