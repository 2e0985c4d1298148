// Timings for web/measure. They depend on the machine, so no test fails by them.

import type { Page } from "playwright-core";
import { browse, site } from "./site";
import { startWorker } from "./worker";

const ROUNDS = 9;

/** Each round has a profile of its own, so nothing is cached. */
function measure(name: string, round: (page: Page) => Promise<number>): void {
  browse(name, async (page) => {
    const times: number[] = [];
    while (times.length < ROUNDS) {
      const fresh = await page.context().browser()?.newPage();
      if (!fresh) throw new Error("the browser has closed");
      times.push(await round(fresh));
      await fresh.close();
    }
    const sorted = times.sort((a, b) => a - b).map((time) => time.toFixed(1));
    console.log(`${name}: median ${sorted[(ROUNDS - 1) / 2]} ms, from ${sorted[0]} to ${sorted.at(-1)}`);
  });
}

measure("from the start of loading to the first result", async (page) => {
  await page.addInitScript(() => {
    const look = (): unknown => document.querySelector("#results table") && performance.mark("result");
    new MutationObserver(look).observe(document, { childList: true, subtree: true });
  });
  await page.goto(site);
  await page.locator("#results table").waitFor();
  return page.evaluate(() => performance.getEntriesByName("result")[0]?.startTime ?? Number.NaN);
});

measure("100d6, for the first time, in a worker that has run d2", async (page) => {
  const ask = await startWorker(page);
  await ask({ run: { script: "d2" } });
  return (await ask({ run: { script: "100d6" } })).milliseconds;
});

measure("100d6, as the first request to a worker that is still starting", async (page) => {
  return (await (await startWorker(page))({ run: { script: "100d6" } })).milliseconds;
});
