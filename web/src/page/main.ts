import { topics as topicsAsJson } from "../../generated/oddsmith";
import { element, part } from "../dom";
import { Engine } from "../engine/engine";
import { loadEngine } from "../engine/load";
import { messageOf, type Topic } from "../engine/protocol";
import { Editor } from "./editor";
import { setUpHelp } from "./help";
import { LiveRun } from "./live";
import { showBusy, showView } from "./output";
import { Places } from "./places";
import { setUpSharing } from "./sharing";

function start(engine: Engine): void {
  const topics: Topic[] = JSON.parse(topicsAsJson());
  const [exact, all] = [part("input", "exact"), part("input", "all")];

  const live = new LiveRun(engine, (view) => {
    editor.underline(view.problems);
    showView(view, (fix) => editor.fixButton(fix));
  });
  const run = (isTyping = false): void => {
    showBusy();
    live.request({ script: editor.script, exact: exact.checked, all: all.checked }, isTyping);
  };
  const places = new Places((script) => {
    editor.open(script);
    part("div", "results").replaceChildren();
    run();
  });
  const edited = (script: string): void => {
    places.keep(script);
    run(true);
  };
  const editor: Editor = new Editor(topics, { edited, run });

  part("button", "run").onclick = exact.onchange = all.onchange = () => run();
  part("button", "stop").onclick = () => live.stop();
  part("button", "back-to-draft").onclick = () => places.backToDraft();
  part("button", "replace-draft").onclick = () => places.replaceDraft(editor.script);
  setUpExamples((script) => places.visit(script));
  setUpHelp(topics, (script) => places.visit(script));
  setUpSharing(engine, () => editor.script);

  places.follow();
  // On a phone, focus would raise the keyboard over the results.
  if (matchMedia("(pointer: fine)").matches) editor.focus();
}

function setUpExamples(open: (script: string) => void): void {
  const dialog = part("dialog", "examples");
  const button = ({ title, script }: (typeof EXAMPLES)[number]): HTMLElement => {
    const onclick = (): void => {
      dialog.close();
      open(script);
    };
    return element("button", { className: "example", onclick }, title);
  };
  part("div", "example-list").append(...EXAMPLES.map(button));
  part("button", "open-examples").onclick = () => dialog.showModal();
}

loadEngine().then(
  (module) => start(new Engine(module)),
  (error) => {
    part("p", "warning").textContent =
      `The engine did not load (${messageOf(error)}). Check the connection, and that the browser allows WebAssembly.`;
  },
);
