// A browser, and the built site on a port of its own, for one file of tests. They run from web/.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, extname, join } from "node:path";
import { after, test } from "node:test";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";

export const HERO_AND_HORSE = "let horse = <0:80%, 1:20%>\n(hit 8/9 * wound 4/6 -> <1:1/3,2:2/3>)^3 + horse";
/** It would take hours, in little memory. */
export const RUNAWAY = "for a in 1..9999 { for b in 1..9999 { assert mean(d(a) + d(b)) > 0 } }";
export const HOSTILE = "<img src=x onerror=alert(1)></svg><script>alert(2)</script>";

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};
const servers: (() => void)[] = [];

/** The plainest of static hosts: no headers for other origins, and no media type for WebAssembly. */
export async function serve(read: (path: string) => string | Buffer | undefined): Promise<string> {
  const server = createServer((request, response) => {
    const path = new URL(request.url ?? "", "http://localhost").pathname.replace(/\/$/, "/index.html");
    const content = read(path);
    response.writeHead(content ? 200 : 404, { "Content-Type": TYPES[extname(path)] ?? "application/octet-stream" });
    response.end(content);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  servers.push(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

const origin = await serve((path) => {
  const file = join("dist", basename(path));
  return path.startsWith("/odds/") && existsSync(file) ? readFileSync(file) : undefined;
});
/** In a folder, since a site need not have a host to itself. */
export const site = `${origin}/odds/`;

const browser = await chromium.launch({ executablePath: setting("CHROMIUM") });
after(async () => {
  await browser.close();
  for (const close of servers) close();
});

function setting(name: string): string {
  return process.env[name] ?? assert.fail(`${name} is not set; run web/test`);
}

export function oddsmith(...parts: string[]): string {
  return execFileSync(setting("ODDSMITH"), parts, { encoding: "utf8" });
}

/** The JSON for a script, which may have errors. */
export function oddsmithReport(script: string): string {
  return spawnSync(setting("ODDSMITH"), ["--format", "json"], { input: script, encoding: "utf8", maxBuffer: 2 ** 28 })
    .stdout;
}

export function linkTo(script: string): string {
  return oddsmith("link", "--site", site, "-e", script).trim();
}

/** A test in a fresh profile. An uncaught error, an alert or a request to a third host fails it. */
export function browse(name: string, steps: (page: Page) => Promise<void>, options: BrowserContextOptions = {}): void {
  test(name, { timeout: 300_000 }, async () => {
    const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("dialog", (dialog) => {
      faults.push(`alert: ${dialog.message()}`);
      void dialog.dismiss();
    });
    context.on("request", (request) => {
      if (!/^(http:\/\/127\.0\.0\.1:|data:|blob:)/.test(request.url())) faults.push(`request: ${request.url()}`);
    });
    try {
      await steps(await context.newPage());
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  });
}

export async function settled(page: Page): Promise<void> {
  await page.locator("#results[aria-busy=false]").waitFor({ state: "attached" });
}

export async function open(page: Page, address = site): Promise<void> {
  await page.goto(address);
  await settled(page);
}

/** Replaces the script at one stroke, as pasting does, and does not wait. */
export async function paste(page: Page, script: string): Promise<void> {
  await page.getByRole("textbox", { name: "Script" }).focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(script);
}

export async function enter(page: Page, script: string): Promise<void> {
  await paste(page, script);
  await page.waitForFunction(
    (last) => document.querySelector(".cm-content")?.textContent?.endsWith(last),
    lastLine(script),
  );
  await settled(page);
}

function lastLine(script: string): string {
  return script.slice(script.lastIndexOf("\n") + 1).slice(-20);
}

export async function scriptOn(page: Page): Promise<string> {
  return (await page.locator(".cm-line").allTextContents()).join("\n");
}

export async function press(page: Page, name: string): Promise<void> {
  await page.getByRole("button", { name, exact: true }).click();
}

export async function copied(page: Page, button: string): Promise<string> {
  await page.locator("#toast").evaluate((toast) => toast.replaceChildren());
  await press(page, button);
  await page.locator("#toast", { hasText: "Copied" }).waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

export async function assertShows(page: Page, selector: string, wanted: RegExp): Promise<void> {
  assert.match(await page.locator(selector).innerText(), wanted);
}
