import assert from "node:assert/strict";
import {
  assertShows,
  browse,
  copied,
  enter,
  HERO_AND_HORSE,
  linkTo,
  oddsmith,
  open,
  press,
  scriptOn,
  settled,
  site,
} from "./site";

const DRAFT = "# mine 🎲\n3d6";

browse("the page and the command line make the same link, and each opens it", async (page) => {
  await open(page);
  await enter(page, HERO_AND_HORSE);
  const link = await copied(page, "Copy link");
  assert.equal(link, linkTo(HERO_AND_HORSE));
  assert.equal(oddsmith("run", link), oddsmith("-e", HERO_AND_HORSE));

  await page.goto("about:blank");
  await open(page, linkTo(DRAFT));
  assert.equal(await scriptOn(page), DRAFT);
  await assertShows(page, "#results", /mean 10\.50/);
});

browse("the draft survives a reload, and the opening and editing of a link", async (page) => {
  await open(page);
  await enter(page, DRAFT);
  await page.reload();
  await settled(page);
  assert.equal(await scriptOn(page), DRAFT);

  await page.goto(linkTo("d20"));
  await page.locator("#shared").waitFor();
  await enter(page, "d20 + 5");
  await page.waitForURL(linkTo("d20 + 5"));
  await page.reload();
  await settled(page);
  assert.equal(await scriptOn(page), "d20 + 5");

  await press(page, "Back to my draft");
  assert.deepEqual([await scriptOn(page), page.url()], [DRAFT, site]);
  await page.goBack();
  await press(page, "Replace my draft");
  await page.reload();
  await settled(page);
  assert.deepEqual([await scriptOn(page), page.url()], ["d20 + 5", site]);
});

browse("two tabs share one draft", async (page) => {
  const other = await page.context().newPage();
  await open(other);
  await open(page);
  await enter(page, DRAFT);
  await other.locator(".cm-line", { hasText: "# mine" }).waitFor();
});

browse("a cut-off link says so", async (page) => {
  await open(page, linkTo(HERO_AND_HORSE).slice(0, -12));
  await assertShows(page, "#warning", /cut off/);
  assert.ok(await page.locator("#shared").isHidden());
});

browse("the page works in a browser that refuses storage", async (page) => {
  await page.addInitScript(() => Object.defineProperty(window, "localStorage", { value: undefined }));
  await open(page);
  await enter(page, "d4");
  await assertShows(page, "#results", /mean 2\.50/);
  await assertShows(page, "#warning", /cannot keep the script/);
});
