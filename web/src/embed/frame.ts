import { fragmentFor } from "../../generated/oddsmith";
import { Engine } from "../engine/engine";
import { loadEngine } from "../engine/load";
import { failedView, hasErrors, messageOf } from "../engine/protocol";
import type { BlockResult, PostRequest } from "./messages";

/** No block of a post starts after its earlier ones have taken this long. */
const POST_MILLISECONDS = 10_000;

const loading = loadEngine().then((module) => new Engine(module));
let queue = Promise.resolve();

// Any page may ask: the answer depends on nothing but the scripts that it sent.
self.onmessage = ({ source, data, ports: [port] }: MessageEvent<PostRequest>): void => {
  if (source !== parent || !port) return;
  const send = (result: BlockResult): void => port.postMessage(result);
  const fail = (error: unknown): void => {
    const view = failedView(`the engine did not load (${messageOf(error)})`);
    for (const _ of data.scripts) send({ view, fragment: null });
  };
  queue = queue.then(async () => runPost(await loading, data.scripts, send)).catch(fail);
};

async function runPost(engine: Engine, scripts: string[], send: (result: BlockResult) => void): Promise<void> {
  const earlier: string[] = [];
  const deadline = performance.now() + POST_MILLISECONDS;
  for (const script of scripts) {
    const isInTime = performance.now() < deadline;
    const view = isInTime
      ? await engine.run({ script, earlier })
      : failedView("earlier blocks used up this post's time");
    send({ view, fragment: fragmentOrNothing([...earlier, script].map((text) => `${text.trimEnd()}\n`).join("\n")) });
    if (!hasErrors(view)) earlier.push(script);
  }
}

function fragmentOrNothing(script: string): string | null {
  try {
    return fragmentFor(script);
  } catch {
    return null;
  }
}
