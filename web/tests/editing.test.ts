import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import {
  assertShows,
  browse,
  copied,
  enter,
  HERO_AND_HORSE,
  HOSTILE,
  oddsmith,
  open,
  press,
  scriptOn,
  settled,
} from "./site";

async function saved(page: Page, button: string): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  return readFileSync(await download.path());
}

browse("typing the hero and the horse gives a table and a picture, from one worker", async (page) => {
  await open(page);
  await enter(page, "1");
  const [worker] = page.workers();
  await page.keyboard.press("Backspace");
  await page.keyboard.type(HERO_AND_HORSE, { delay: 20 });
  await settled(page);
  assert.equal(await scriptOn(page), HERO_AND_HORSE);
  assert.deepEqual(await page.locator("tbody tr").first().locator("td").allTextContents(), ["0", "5.41%", "100.00%"]);
  await assertShows(page, "#results", /mean 3\.16/);
  assert.equal(await page.locator("#results img").evaluate((image: HTMLImageElement) => image.naturalWidth), 720);
  assert.deepEqual(
    page.workers().map((each) => each === worker),
    [true],
  );
});

browse("colours, underlines and corrections land on the right characters after wide ones", async (page) => {
  await open(page);
  await enter(page, '# 🎲🎲 ½\nshow "é🎲": 2d6 → hit 3+ × svae 4+');
  assert.deepEqual(await page.locator(".token-keyword, .token-dice").allTextContents(), ["show", "2d6"]);
  assert.deepEqual(await page.locator(".cm-lintRange-error").allTextContents(), ["svae"]);
  await assertShows(page, "#problems", /Error on line 2.*svae[\s\S]*× save 4\+/);
  assert.ok(await page.locator("#stale").isVisible());
  assert.ok(await page.locator("#save-csv").isDisabled());

  await press(page, "Write save");
  await settled(page);
  assert.match(await scriptOn(page), /hit 3\+ × save 4\+$/);
  assert.equal(await page.locator(".cm-lintRange, .problem, .stale").count(), 0);
});

browse("a warning is underlined beside its result", async (page) => {
  await open(page);
  await enter(page, "let damage = 2\ndamage^3");
  assert.match((await page.locator(".cm-lintRange-warning").allTextContents()).join(""), /damage/);
  await assertShows(page, "#results", /\b8\b/);
});

browse("completion and help come from the built-in table, and Tab still leaves the editor", async (page) => {
  await open(page);
  await enter(page, "1 + ");
  await page.keyboard.type("rero");
  await page.getByRole("option", { name: "reroll" }).waitFor();
  await page.keyboard.press("Tab");
  assert.equal(await scriptOn(page), "1 + reroll");
  await assertShows(page, "#word-help", /^reroll\(x, selector, times: 1\)/);
  await page.keyboard.type("(d6, 1)");
  await settled(page);
  await page.keyboard.press("Tab");
  assert.equal(await page.evaluate(() => document.activeElement?.id), "run");

  await press(page, "Help");
  await page.keyboard.type("matches");
  await page.locator("#help .example").first().click();
  await settled(page);
  assert.match(await scriptOn(page), /matches\(/);
});

browse("what is copied and saved is what the command line writes", async (page) => {
  await open(page);
  await enter(page, HERO_AND_HORSE);
  const written = (format: string): string => oddsmith("--format", format, "-e", HERO_AND_HORSE);
  assert.equal(await copied(page, "Copy BBCode"), written("bbcode"));
  assert.equal(await copied(page, "Copy Markdown"), written("markdown"));
  assert.equal((await saved(page, "Save CSV")).toString(), written("csv"));

  oddsmith("--plot", "generated/plot.svg", "-e", HERO_AND_HORSE);
  const shown = decodeURIComponent((await page.locator("#results img").getAttribute("src")) ?? "");
  assert.equal(shown, `data:image/svg+xml,${readFileSync("generated/plot.svg", "utf8")}`);
  const png = await saved(page, "Save PNG");
  assert.deepEqual([png.toString("latin1", 1, 4), png.readUInt32BE(16)], ["PNG", 1440]);
});

browse("without a clipboard, the text is offered in a box", async (page) => {
  await page.addInitScript(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await open(page);
  await press(page, "Copy BBCode");
  assert.match(await page.getByRole("textbox", { name: "Copy this text" }).inputValue(), /\[table\]/);
});

browse("the switches give fractions and every row, up to what a page can hold", async (page) => {
  await open(page);
  await enter(page, "d100");
  await assertShows(page, "#results", /“All rows” lists all 100 outcomes/);
  await page.getByLabel("All rows").check();
  await page.getByLabel("Fractions").check();
  await settled(page);
  assert.equal(await page.getByRole("cell", { name: "1/100", exact: true }).count(), 100);
  await enter(page, "d6\nd100000");
  await assertShows(page, "#results", /mean 3\.50[\s\S]*1 left out/);
});

browse("a hostile symbol or title stays text", async (page) => {
  await open(page);
  await enter(page, `show "${HOSTILE}": <"${HOSTILE}": 1/2, b: ...>\n"${HOSTILE}" + 1`);
  assert.equal(await page.locator("#results td").first().textContent(), HOSTILE);
  assert.equal(await page.locator("#results strong").textContent(), HOSTILE);
  await assertShows(page, "#problems", /<img src=x/);
  assert.equal(await page.locator("main script, main img[src=x]").count(), 0);
});

browse(
  "nothing spills over the side of a phone",
  async (page) => {
    await open(page);
    await enter(page, "compare 3d6, 2d8, d20, 4d4, 2d10, d12 + 2 with chance, at_least, exact\n1/3^200");
    assert.equal((await page.locator("#results table").count()) > 0, true);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  },
  { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true },
);

browse("the page follows the reader's choice of light or dark", async (page) => {
  await open(page);
  const paper = (): Promise<string> => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  assert.equal(await paper(), "rgb(255, 255, 255)");
  await page.emulateMedia({ colorScheme: "dark" });
  assert.equal(await paper(), "rgb(23, 25, 28)");
});
