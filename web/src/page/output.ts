// The side of the page that shows what a run gave.

import { element, part } from "../dom";
import { type Fix, hasErrors, type Problem, type View } from "../engine/protocol";
import { problemElement, resultElements } from "../results/results";

/** The style sheet waits a moment before it shows this, so quick runs do not flicker. */
export function showBusy(): void {
  setBusy(true);
  part("fieldset", "exports").disabled = true;
}

export function showView(view: View, fixButton: (fix: Fix) => HTMLElement): void {
  const withFixes = (problem: Problem): HTMLElement => {
    const shown = problemElement(problem);
    shown.append(...problem.fixes.map(fixButton));
    return shown;
  };
  part("div", "problems").replaceChildren(...view.problems.map(withFixes));

  const results = part("div", "results");
  const shown = resultElements(view);
  // Half-typed text is nearly always wrong, so the old results stay, plainly marked.
  const isStale = shown.length === 0 && hasErrors(view);
  const hasResults = results.querySelector(".result") !== null;
  const nothing = element("p", { className: "note" }, "Nothing to show yet. Write a roll on a line of its own.");
  if (!isStale || !hasResults) results.replaceChildren(...shown, ...(shown.length === 0 && !isStale ? [nothing] : []));
  results.classList.toggle("stale", isStale && hasResults);
  part("p", "stale").hidden = !(isStale && hasResults);
  part("fieldset", "exports").disabled = shown.length === 0;
  setBusy(false);
}

function setBusy(isBusy: boolean): void {
  part("div", "results").ariaBusy = String(isBusy);
  document.body.classList.toggle("busy", isBusy);
}
