import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { element, part } from "../dom";
import type { Fix, Problem, Topic } from "../engine/protocol";
import { problemText } from "../results/results";
import { completion } from "./completion";
import { topicElement, topicsInReach } from "./help";
import { highlighting, isInProse } from "./highlighting";

export interface EditorEvents {
  edited(script: string): void;
  run(): void;
}

export class Editor {
  readonly #view = new EditorView({ parent: part("div", "editor") });
  readonly #extensions: Extension;

  constructor(topics: Topic[], events: EditorEvents) {
    const run = (): boolean => {
      events.run();
      return true;
    };
    this.#extensions = [
      lineNumbers(),
      history(),
      highlightSpecialChars(),
      highlighting,
      completion(topics),
      placeholder("Write a roll, such as 3d6 + 2"),
      keymap.of([{ key: "Mod-Enter", run }, ...defaultKeymap, ...historyKeymap]),
      EditorView.lineWrapping,
      EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
      EditorView.contentAttributes.of({ "aria-label": "Script" }),
      EditorView.updateListener.of(({ state, docChanged, selectionSet }) => {
        if (docChanged) events.edited(state.doc.toString());
        if (docChanged || selectionSet) explainWordAtCursor(state, topics);
      }),
    ];
  }

  get script(): string {
    return this.#view.state.doc.toString();
  }

  /** Starts afresh, so that undo cannot bring one script's text into another. */
  open(script: string): void {
    this.#view.setState(EditorState.create({ doc: script, extensions: this.#extensions }));
    part("div", "word-help").replaceChildren();
  }

  focus(): void {
    this.#view.focus();
  }

  underline(problems: Problem[]): void {
    const diagnostics = problems.flatMap((problem): Diagnostic[] => {
      const { at, severity, message } = problem;
      return at ? [{ ...at, severity, message, renderMessage: () => element("div", {}, ...problemText(problem)) }] : [];
    });
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  /** A button that makes the correction, as long as the script is the one it was meant for. */
  fixButton({ at, replacement }: Fix): HTMLElement {
    const meantFor = this.#view.state.doc;
    const onclick = (): void => {
      if (!this.#view.state.doc.eq(meantFor)) return;
      const selection = { anchor: at.from + replacement.length };
      this.#view.dispatch({ changes: { ...at, insert: replacement }, selection, scrollIntoView: true });
      this.focus();
    };
    const [verb, text] = replacement.trim()
      ? [at.from === at.to ? "Insert " : "Write ", replacement]
      : ["Remove ", meantFor.sliceString(at.from, at.to)];
    return element(
      "button",
      { className: "fix", onclick },
      ...(text.trim() ? [verb, element("code", {}, text)] : ["Correct it"]),
    );
  }
}

/** Under the editor and not on hover, so that it serves fingers and keys too. */
function explainWordAtCursor(state: EditorState, topics: Topic[]): void {
  const { head } = state.selection.main;
  const range = isInProse(state, head) ? null : state.wordAt(head);
  const word = range && state.sliceDoc(range.from, range.to);
  const inReach = topicsInReach(topics, state.doc.toString());
  const topic = inReach.find(({ name, kind }) => name === word && kind !== "notation");
  part("div", "word-help").replaceChildren(...(topic ? [topicElement(topic)] : []));
}
