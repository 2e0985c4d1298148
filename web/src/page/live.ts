import type { Engine } from "../engine/engine";
import type { Run, View } from "../engine/protocol";

/** A pause in typing, so that half a word is not reported as a mistake. */
const TYPING_MILLISECONDS = 150;
/** A run that is out of date may go on for this long, since most end sooner than a new worker starts. */
const PATIENCE_MILLISECONDS = 200;

/** Keeps the results in step with the script. Only the view of the newest script is ever shown. */
export class LiveRun {
  readonly #engine: Engine;
  readonly #show: (view: View) => void;
  #newest: Run | undefined;
  #running: Promise<View> | undefined;
  #start: number | undefined;
  #impatience: number | undefined;

  constructor(engine: Engine, show: (view: View) => void) {
    this.#engine = engine;
    this.#show = show;
  }

  request(run: Run, isTyping: boolean): void {
    this.#newest = run;
    clearTimeout(this.#start);
    if (this.#running) this.#impatience ??= window.setTimeout(() => this.stop(), PATIENCE_MILLISECONDS);
    this.#start = window.setTimeout(() => this.#run(run), isTyping ? TYPING_MILLISECONDS : 0);
  }

  stop(): void {
    if (this.#running) this.#engine.stop("you stopped this; edit it or press Run to start again");
  }

  async #run(run: Run): Promise<void> {
    await this.#running;
    if (run !== this.#newest) return;
    this.#running = this.#engine.run(run);
    const view = await this.#running;
    clearTimeout(this.#impatience);
    this.#running = this.#impatience = undefined;
    if (run === this.#newest) this.#show(view);
  }
}
