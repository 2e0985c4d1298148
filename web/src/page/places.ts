// Where the script is kept. With no fragment in the address it is the draft, in this browser's storage. With one, it
// lives in the address alone, so opening or editing a link or an example never touches the draft.

import { fragmentFor, scriptIn } from "../../generated/oddsmith";
import { part } from "../dom";
import { messageOf } from "../engine/protocol";

const DRAFT_KEY = "oddsmith.draft";
/** Browsers refuse to change the address too often. */
const ADDRESS_MILLISECONDS = 300;
const FIRST_DRAFT = `# Three attacks, and then the horse. Change anything: the odds follow as you type.
let horse = <0: 80%, 1: 20%>
(hit 8/9 * wound 4/6 -> <1: 1/3, 2: 2/3>)^3 + horse
`;

export function linkTo(script: string): string {
  return new URL(`#${fragmentFor(script)}`, location.href).href;
}

export class Places {
  readonly #open: (script: string) => void;
  /** Also here, for a browser that refuses storage. */
  #draft = storedDraft() ?? FIRST_DRAFT;
  #isLink = false;
  #rewrite: number | undefined;

  constructor(open: (script: string) => void) {
    this.#open = open;
    addEventListener("hashchange", () => this.follow());
    addEventListener("storage", ({ key, newValue }) => {
      if (key !== DRAFT_KEY || newValue === null) return;
      this.#draft = newValue;
      if (!this.#isLink) open(newValue);
    });
  }

  /** Opens what the address names. */
  follow(): void {
    clearTimeout(this.#rewrite);
    let script: string | undefined;
    warn("");
    try {
      if (location.hash) script = scriptIn(location.hash);
    } catch (error) {
      warn(`Cannot open the link: ${messageOf(error)}. This is your own draft.`);
    }
    this.#isLink = script !== undefined;
    part("div", "shared").hidden = !this.#isLink;
    this.#open(script ?? this.#draft);
  }

  visit(script: string): void {
    this.#goTo(linkTo(script));
  }

  backToDraft(): void {
    this.#goTo(location.pathname + location.search);
  }

  replaceDraft(script: string): void {
    this.backToDraft();
    this.keep(script);
    this.#open(script);
  }

  keep(script: string): void {
    clearTimeout(this.#rewrite);
    if (this.#isLink) {
      this.#rewrite = window.setTimeout(
        () => save(() => history.replaceState(null, "", linkTo(script))),
        ADDRESS_MILLISECONDS,
      );
      return;
    }
    this.#draft = script;
    save(() => localStorage.setItem(DRAFT_KEY, script));
    // The address may still hold a link that could not be opened.
    if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  }

  #goTo(address: string): void {
    history.pushState(null, "", address);
    this.follow();
  }
}

function storedDraft(): string | null {
  try {
    return localStorage.getItem(DRAFT_KEY);
  } catch {
    return null;
  }
}

function save(write: () => void): void {
  try {
    write();
    warn("");
  } catch {
    warn("This browser cannot keep the script, so a reload would lose your changes. Copy the text to be safe.");
  }
}

function warn(message: string): void {
  part("p", "warning").textContent = message.replaceAll("`", "");
}
