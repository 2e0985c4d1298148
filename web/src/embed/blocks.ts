// Finds the host page's dice blocks and reads them, changing nothing.

const BLOCKS =
  ":is(pre, code):is(.language-dice, .lang-dice, .dice, [lang=dice], [data-lang=dice]), .language-dice pre";

/** The outermost element of each block, in the page's order. */
export function findBlocks(selector = BLOCKS): Element[] {
  return [...new Set([...document.querySelectorAll(selector)].map((found) => found.closest("pre") ?? found))];
}

/** Blocks share definitions only within a post, so that one stranger's cannot change another's odds. */
export function byPost(blocks: Element[], selector = "article, .post"): Element[][] {
  const posts = new Map<Element | null, Element[]>();
  for (const block of blocks) {
    const post = block.closest(selector) ?? block.parentElement;
    posts.set(post, [...(posts.get(post) ?? []), block]);
  }
  return [...posts.values()];
}

export function scriptOf(block: Element): string {
  // Beside the code, a block may hold such things as a button that copies it.
  return textOf(block.querySelector("code") ?? block);
}

/** Forums often write line ends as elements. */
function textOf(node: Node): string {
  if (node instanceof Text) return node.data;
  if (node instanceof HTMLBRElement) return node.nextSibling?.textContent?.startsWith("\n") ? "" : "\n";
  const text = [...node.childNodes].map(textOf).join("");
  return ["DIV", "P", "LI"].includes(node.nodeName) && !text.endsWith("\n") ? `${text}\n` : text;
}
