// The buttons that copy and save.

import { element, part } from "../dom";
import type { Engine } from "../engine/engine";
import { messageOf } from "../engine/protocol";
import { pictureOf } from "../results/results";
import { linkTo } from "./places";

/** Twice the size keeps text sharp on dense screens. */
const PICTURE_SCALE = 2;
/** The largest canvas that phones allow. */
const MAX_PIXELS = 2 ** 24;
const TOAST_MILLISECONDS = 4000;

let toastTimer: number | undefined;

export function setUpSharing(engine: Engine, script: () => string): void {
  const actions: Record<string, () => Promise<void>> = {
    "copy-link": async () => copy("the link", linkTo(script())),
    "copy-bbcode": async () => copy("the results as BBCode", await engine.write("bbcode")),
    "copy-markdown": async () => copy("the results as Markdown", await engine.write("markdown")),
    "save-csv": async () => save("odds.csv", new Blob([await engine.write("csv")], { type: "text/csv" })),
    "save-png": async () => save("odds.png", await png(await engine.write("svg"))),
  };
  for (const [id, action] of Object.entries(actions)) {
    part("button", id).onclick = () => action().catch((error) => toast(`That did not work: ${messageOf(error)}.`));
  }
}

async function copy(what: string, text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    toast(`Copied ${what}.`);
  } catch {
    // There is no clipboard on a site without HTTPS, and a browser may refuse it.
    const box = part("textarea", "copy-text");
    box.value = text;
    part("dialog", "copy").showModal();
    box.select();
  }
}

function save(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function png(svg: string): Promise<Blob> {
  const picture = pictureOf(svg);
  await picture.decode();
  const scale = Math.min(PICTURE_SCALE, Math.sqrt(MAX_PIXELS / (picture.width * picture.height)));
  const [width, height] = [Math.floor(picture.width * scale), Math.floor(picture.height * scale)];
  const canvas = element("canvas", { width, height });
  canvas.getContext("2d")?.drawImage(picture, 0, 0, width, height);
  const blob = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve, "image/png"));
  if (!blob) throw new Error("the picture is too large for this browser");
  return blob;
}

function toast(message: string): void {
  const place = part("p", "toast");
  place.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => place.replaceChildren(), TOAST_MILLISECONDS);
}
