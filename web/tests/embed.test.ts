import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { browse, HOSTILE, scriptOn, serve, settled, site } from "./site";

const escaped = (text: string): string => text.replaceAll("<", "&lt;");
const POSTS = `
  <article>
    <pre><code class="language-dice">let axe = d12 + 3</code></pre>
    <p>Some words.</p>
    <pre class="dice">let target = 10<br>axe &gt;= target</pre>
    <pre><code class="language-rust">fn main() {}</code></pre>
    <table><tr><td id="cell">The host's own</td></tr></table>
  </article>
  <article>
    <pre lang="dice"><code>axe</code></pre>
    <pre><code class="lang-dice">${escaped(`<"${HOSTILE}": 1/2, b: ...>`)}</code></pre>
  </article>`;
const POLICY = `default-src 'none'; script-src ${site}; frame-src ${site}; img-src data:; style-src 'self'`;
const TAG = `<script src="${site}embed.js"></script>`;
const hostPage = (tags: string): string =>
  `<!doctype html><meta http-equiv="Content-Security-Policy" content="${POLICY}">
   <link rel="stylesheet" href="forum.css">${tags}<main>${POSTS}</main>`;
const FILES: Record<string, string> = {
  "/plain.html": hostPage(""),
  "/embed.html": hostPage(TAG),
  "/twice.html": hostPage(TAG + TAG),
  "/forum.css": "td { text-transform: uppercase }",
};
const forum = await serve((path) => FILES[path]);

async function results(page: Page, count: number): Promise<string[]> {
  await page
    .getByRole("link", { name: "Edit in Oddsmith" })
    .nth(count - 1)
    .waitFor();
  return page.locator("oddsmith-results").evaluateAll((all) => all.map((one) => one.shadowRoot?.textContent ?? ""));
}

browse("blocks on another origin get results, sharing definitions within a post only", async (page) => {
  await page.goto(`${forum}/embed.html`);
  const [definition, chance, stranger, hostile, ...others] = await results(page, 4);
  assert.deepEqual([definition, others], ["Edit in Oddsmith", []]);
  assert.match(chance ?? "", /50\.00%/);
  assert.match(stranger ?? "", /Error on line 1.*axe/);
  assert.ok(hostile?.includes(HOSTILE));
  assert.equal(await page.locator("main script, img[src=x]").count(), 0);

  const [playground] = await Promise.all([page.context().waitForEvent("page"), page.getByRole("link").nth(1).click()]);
  await settled(playground);
  assert.equal(await scriptOn(playground), "let axe = d12 + 3\n\nlet target = 10\naxe >= target\n");
});

browse("the host's text, styles and globals stay as they were", async (page) => {
  const state = (): Promise<unknown> =>
    page.evaluate(() => ({
      markup: document.querySelector("main")?.innerHTML.replaceAll("<oddsmith-results></oddsmith-results>", ""),
      globals: Object.getOwnPropertyNames(window).filter((name) => !name.startsWith("__playwright")),
      sheets: document.styleSheets.length + document.adoptedStyleSheets.length,
      cell: getComputedStyle(document.querySelector("#cell") ?? document.body).textAlign,
      frames: window.length,
    }));
  await page.goto(`${forum}/plain.html`);
  const before = await state();
  await page.goto(`${forum}/embed.html`);
  await results(page, 4);
  assert.deepEqual(await state(), before);
  const cell = page.locator("oddsmith-results td").last();
  assert.equal(await cell.evaluate((shown) => getComputedStyle(shown).textTransform), "none");
});

browse("a post that arrives later gets results, once, even with the tag twice", async (page) => {
  await page.goto(`${forum}/twice.html`);
  await results(page, 4);
  await page.locator("main").evaluate((main) => {
    main.insertAdjacentHTML("beforeend", '<div><pre class="dice">mean(3d6)</pre></div>');
  });
  const all = await results(page, 5);
  assert.equal(all.length, 5);
  assert.match(all[4] ?? "", /10\.5/);
});

browse("an engine that cannot be loaded is reported in place", async (page) => {
  await page.context().route("**/oddsmith.wasm*", (route) => route.fulfill({ status: 404 }));
  await page.goto(`${forum}/embed.html`);
  await page.getByText("the engine did not load").nth(3).waitFor();
});
