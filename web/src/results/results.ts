// Results and problems as elements, for the playground and the embed alike.

import { element, prose } from "../dom";
import type { Problem, Section, View } from "../engine/protocol";

const TAGS = ["p", "strong", "pre", "code", "table", "thead", "tbody", "tr", "th", "td"] as const;
/** Notes name options of the command line, for which the playground has switches. */
const SWITCHES: Record<string, string> = { "--all": "“All rows”", "--exact": "“Fractions”" };

export function resultElements(view: View): HTMLElement[] {
  const leftOut = `Too much to show: ${view.answersLeftOut} left out. A CSV file from the playground holds everything.`;
  return [
    ...view.sections.map(sectionElement),
    ...(view.answersLeftOut > 0 ? [element("p", { className: "note" }, leftOut)] : []),
  ];
}

export function problemElement(problem: Problem): HTMLElement {
  const place = problem.line === null ? "" : ` on line ${problem.line}`;
  const label = `${problem.severity === "error" ? "Error" : "Warning"}${place}: `;
  return element("div", { className: `problem ${problem.severity}` }, ...problemText(problem, label));
}

export function problemText(problem: Problem, label = ""): HTMLElement[] {
  return [
    element("p", {}, element("strong", {}, label), ...prose(problem.message)),
    ...(problem.hint === null ? [] : [element("p", { className: "hint" }, ...prose(problem.hint))]),
  ];
}

/** As an image, in which nothing can run. */
export function pictureOf(svg: string): HTMLImageElement {
  const { documentElement: root } = new DOMParser().parseFromString(svg, "image/svg+xml");
  return element("img", {
    src: `data:image/svg+xml,${encodeURIComponent(svg)}`,
    alt: `Chart of ${root.querySelector("title")?.textContent ?? "the results"}`,
    width: Number(root.getAttribute("width")),
    height: Number(root.getAttribute("height")),
  });
}

function sectionElement({ html, svg }: Section): HTMLElement {
  const figures = copies(new DOMParser().parseFromString(html, "text/html").body.children);
  const picture = svg === null ? [] : [scrolling(pictureOf(svg), "picture")];
  return element("section", { className: "result" }, element("div", { className: "figures" }, ...figures), ...picture);
}

/** The engine escapes users' text. Copying only known tags keeps a slip there from reaching the page. */
function copies(nodes: Iterable<Node>): (Node | string)[] {
  return [...nodes].map((node) => {
    const text = node.textContent ?? "";
    const tag = TAGS.find((known) => known === node.nodeName.toLowerCase());
    if (!tag || !(node instanceof Element)) return text;
    if (tag === "p" && node.childElementCount === 0 && text.startsWith("note: ")) {
      const reworded = text.replace(/--(all|exact)(?= (lists|shows) all )/, (option) => SWITCHES[option] ?? option);
      return element("p", { className: "note" }, reworded);
    }
    const copy = element(tag, {}, ...copies(node.childNodes));
    if (node.getAttribute("align") === "left") copy.className = "words";
    return tag === "table" ? scrolling(copy, "table") : copy;
  });
}

function scrolling(content: HTMLElement, className: string): HTMLElement {
  return element("div", { className: `scrolling ${className}` }, content);
}
