// Puts results after the host page's dice blocks. They stand in shadow roots, so no style passes in or out.

import { element } from "../dom";
import { failedView } from "../engine/protocol";
import { problemElement, resultElements } from "../results/results";
import resultStyles from "../results/results.css";
import { byPost, findBlocks, scriptOf } from "./blocks";
import embedStyles from "./embed.css";
import type { BlockResult, PostRequest } from "./messages";

const TAG = "oddsmith-results";
/** How long a page may go on changing before it is searched for new blocks. */
const SEARCH_MILLISECONDS = 200;
/** A frame that was refused or not found says nothing. One that works answers sooner than this. */
const SILENCE_MILLISECONDS = 60_000;

function embed(tag: HTMLScriptElement): void {
  const site = new URL(".", tag.src);
  const styles = new CSSStyleSheet();
  styles.replaceSync(resultStyles + embedStyles);
  let frame: Promise<Window | null> | undefined;

  const runPost = async (blocks: Element[]): Promise<void> => {
    const waiting = blocks.map((block) => rootAfter(block, styles));
    frame ??= openFrame(site);
    const silence = setTimeout(() => {
      for (const root of waiting) show(root, { view: failedView("the engine does not answer"), fragment: null }, site);
    }, SILENCE_MILLISECONDS);
    const channel = new MessageChannel();
    channel.port1.onmessage = ({ data }: MessageEvent<BlockResult>): void => {
      clearTimeout(silence);
      const root = waiting.shift();
      if (root) show(root, data, site);
    };
    const request: PostRequest = { scripts: blocks.map(scriptOf) };
    (await frame)?.postMessage(request, site.origin, [channel.port2]);
  };

  const seen = new WeakSet<Element>();
  let isSearchDue = false;
  const search = (): void => {
    isSearchDue = false;
    for (const blocks of byPost(findBlocks(tag.dataset.blocks), tag.dataset.posts)) {
      // An unseen block may have results from another copy of this script, on a page that has the tag twice.
      if (blocks.every((block) => seen.has(block) || resultsOf(block))) continue;
      for (const block of blocks) seen.add(block);
      void runPost(blocks);
    }
  };
  search();
  // Forums load more posts as the reader scrolls.
  const observer = new MutationObserver(() => {
    if (!isSearchDue) setTimeout(search, SEARCH_MILLISECONDS);
    isSearchDue = true;
  });
  observer.observe(document.body, { childList: true, subtree: true });
}

function openFrame(site: URL): Promise<Window | null> {
  const frame = element("iframe", { src: new URL("frame.html", site).href, referrerPolicy: "no-referrer" });
  const holder = document.createElement("oddsmith-engine");
  holder.style.display = "none";
  holder.attachShadow({ mode: "open" }).append(frame);
  document.body.append(holder);
  return new Promise((resolve) => frame.addEventListener("load", () => resolve(frame.contentWindow)));
}

/** A page that copies its own markup leaves the tag without its shadow root, which does not count. */
function resultsOf({ nextElementSibling: next }: Element): Element | null {
  return next?.localName === TAG && next.shadowRoot ? next : null;
}

function rootAfter(block: Element, styles: CSSStyleSheet): ShadowRoot {
  resultsOf(block)?.remove();
  const holder = document.createElement(TAG);
  const root = holder.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [styles];
  root.append(element("p", { className: "note" }, "Working out the odds…"));
  block.after(holder);
  return root;
}

function show(root: ShadowRoot, { view, fragment }: BlockResult, site: URL): void {
  const href = new URL(fragment === null ? "" : `#${fragment}`, site).href;
  const link = element(
    "a",
    { href, target: "_blank", rel: "noopener" },
    fragment === null ? "Oddsmith" : "Edit in Oddsmith",
  );
  root.replaceChildren(...resultElements(view), ...view.problems.map(problemElement), link);
}

const tag = document.currentScript;
if (tag instanceof HTMLScriptElement) {
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", () => embed(tag));
  else embed(tag);
}
