import type { JSHandle, Page } from "playwright-core";
import type { Reply, Request } from "../src/engine/protocol";
import { site } from "./site";

export type Ask = (request: Request) => Promise<{ text: string; milliseconds: number }>;

/** A way to talk to a new worker of the built site, timed from sending to the reply. */
export async function startWorker(page: Page): Promise<Ask> {
  await page.route("**/engine", (route) => route.fulfill({ path: "generated/oddsmith_bg.wasm" }));
  await page.goto(`${site}frame.html`);
  const worker: JSHandle<Worker> = await page.evaluateHandle(async () => {
    const started = new Worker("worker.js");
    started.postMessage(await WebAssembly.compile(await (await fetch("engine")).arrayBuffer()));
    return started;
  });
  return async (request) => {
    const { reply, milliseconds } = await worker.evaluate(async (target, message) => {
      const sent = performance.now();
      target.postMessage(message);
      const { data } = await new Promise<MessageEvent<Reply>>((resolve) => {
        target.onmessage = resolve;
      });
      return { reply: data, milliseconds: performance.now() - sent };
    }, request);
    if (!("text" in reply)) throw new Error(`${JSON.stringify(request)} gave ${JSON.stringify(reply)}`);
    return { text: reply.text, milliseconds };
  };
}
