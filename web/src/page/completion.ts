import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";
import type { Topic } from "../engine/protocol";
import { topicElement, topicsInReach } from "./help";
import { isInProse } from "./highlighting";

const LAST_WORD = /[\p{L}\p{N}_]*$/u;
const DEFINITION = /\b(?:let|fn|chart|roll)\s+([\p{L}_][\p{L}\p{N}_]*)/gu;
/** One letter is too often the start of dice, or a name of its own. */
const FEWEST_LETTERS = 2;

export function completion(topics: Topic[]): Extension {
  const complete = (context: CompletionContext): CompletionResult | null => {
    const word = context.matchBefore(LAST_WORD);
    if (!word || isInProse(context.state, context.pos)) return null;
    if (word.text.length < FEWEST_LETTERS && !context.explicit) return null;
    const script = context.state.doc.toString();
    const followsUse = /\buse\s+$/.test(script.slice(Math.max(0, word.from - 20), word.from));
    const known = topicsInReach(topics, script)
      .filter((topic) => topic.kind !== "notation" && (topic.kind === "library") === followsUse)
      .map((topic): Completion => ({ label: topic.name, info: () => topicElement(topic) }));
    const defined = [...script.matchAll(DEFINITION)].map(([, label = ""]): Completion => ({ label }));
    const offered = [...(followsUse ? [] : defined), ...known].filter(
      ({ label }) => label.startsWith(word.text) && label !== word.text,
    );
    const options = offered.filter(
      (option, index) => offered.findIndex(({ label }) => label === option.label) === index,
    );
    return { from: word.from, options };
  };
  return [
    // With nothing chosen, Enter starts a new line and does not change the word just typed.
    autocompletion({ override: [complete], selectOnOpen: false, icons: false, interactionDelay: 0 }),
    keymap.of([{ key: "Tab", run: acceptFirst }]),
  ];
}

/** Without a list of completions it declines, and Tab moves the focus as usual. */
function acceptFirst(view: EditorView): boolean {
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}
