import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { assertShows, browse, enter, open, paste, press, RUNAWAY, settled } from "./site";

async function assertStillWorks(page: Page): Promise<void> {
  await enter(page, "2d6 >= 9");
  await assertShows(page, "#results", /27\.78%/);
}

async function startRunaway(page: Page): Promise<{ workerEnded: Promise<unknown> }> {
  await open(page);
  const [worker] = page.workers();
  assert.ok(worker);
  await paste(page, RUNAWAY);
  await page.locator("#stop").waitFor();
  return { workerEnded: new Promise((resolve) => worker.on("close", resolve)) };
}

browse("Stop ends a runaway", async (page) => {
  const { workerEnded } = await startRunaway(page);
  await press(page, "Stop");
  await settled(page);
  await assertShows(page, "#problems", /you stopped this/);
  await workerEnded;
  await assertStillWorks(page);
});

browse("an edit ends a runaway", async (page) => {
  const { workerEnded } = await startRunaway(page);
  await assertStillWorks(page);
  await workerEnded;
});

browse("a runaway that is left alone ends at the time limit, and keeps earlier results", async (page) => {
  await open(page);
  await enter(page, `d6\n${RUNAWAY}`);
  await assertShows(page, "#problems", /not finished after 10 s/);
  await assertShows(page, "#results", /mean 3\.50/);
});

browse("too much memory, endless recursion and files get the engine's own errors", async (page) => {
  await open(page);
  const refusals: [string, RegExp][] = [
    ["1000000d6", /512 MB/],
    ["len([copies(100000, n) for n in 1..100000])", /512 MB/],
    ["fn f(n) = f(n + 1); f(0)", /calls go more than \d+ deep/],
    ["fn f(n) = { roll x = d2; 1 -> [if x == 1 then 1 + f(n + 1) else 0][1] }; f(0)", /Error on line 1.* deep/],
    ["loop x = [] for 300 rounds { [x] }", /Error on line 1.* deep/],
    [`${"(".repeat(300)}1${")".repeat(300)}`, /Error on line 1.* deep/],
    ['use "army.dice"', /Error on line 1/],
  ];
  for (const [script, words] of refusals) {
    await enter(page, script);
    await assertShows(page, "#problems", words);
  }
  await enter(page, `${"(".repeat(190)}1 + 6${")".repeat(190)}`);
  await assertShows(page, "#results", /\b7\b/);
});

browse("a full stack or a trap gets a message and a new worker", async (page) => {
  // No known script crashes the engine, so its clock does, the next time that it is read.
  const sabotage = "const now = performance.now.bind(performance); performance.now = () => self.crash?.() ?? now();";
  await page.route("**/worker.js*", (route) =>
    route.fulfill({ contentType: "text/javascript", body: sabotage + readFileSync("dist/worker.js", "utf8") }),
  );
  await open(page);
  const crashes: [string, RegExp][] = [
    ["self.crash = () => self.crash() + 1", /too deep for a browser/],
    ["self.crash = () => { throw new WebAssembly.RuntimeError('unreachable') }", /broke off/],
  ];
  for (const [crash, words] of crashes) {
    await page.workers().at(-1)?.evaluate(`void (${crash})`);
    await enter(page, "d6");
    await assertShows(page, "#problems", words);
    await assertStillWorks(page);
  }
});
