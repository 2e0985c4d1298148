import { type Format, failedView, type Reply, type Request, type Run, type View } from "./protocol";

/** The engine stops itself after 10 s. This is for the rare work that it cannot break off. */
const LONGEST_MILLISECONDS = 15_000;

interface Waiting {
  request: Request;
  resolve(text: string): void;
  reject(error: Error): void;
}

/** Sends requests to a worker, one at a time. The worker is replaced only after a stop or a crash. */
export class Engine {
  readonly #module: WebAssembly.Module;
  readonly #waiting: Waiting[] = [];
  #worker: Worker | undefined;
  #watchdog: number | undefined;

  constructor(module: WebAssembly.Module) {
    this.#module = module;
  }

  /** It never rejects: a stop or crash is a problem in the view. */
  run(run: Run): Promise<View> {
    return this.#ask({ run }).then((text): View => JSON.parse(text), failedView);
  }

  /** The results of the last run. */
  write(format: Format): Promise<string> {
    return this.#ask({ write: format });
  }

  /** Ends the request in progress, if there is one, with this message. */
  stop(message: string): void {
    if (this.#waiting.length > 0) this.#finish({ crash: message });
  }

  #ask(request: Request): Promise<string> {
    return new Promise((resolve, reject) => {
      if (this.#waiting.push({ request, resolve, reject }) === 1) this.#sendNext();
    });
  }

  #sendNext(): void {
    const [next] = this.#waiting;
    if (!next) return;
    this.#worker ??= this.#startWorker();
    this.#worker.postMessage(next.request);
    const giveUp = (): void => this.stop("this took too long; use fewer dice, or run it on the command line");
    this.#watchdog = window.setTimeout(giveUp, LONGEST_MILLISECONDS);
  }

  #startWorker(): Worker {
    const worker = new Worker(`worker.js?${BUILD}`);
    const finish = (reply: Reply): void => {
      if (worker === this.#worker) this.#finish(reply);
    };
    worker.onmessage = ({ data }: MessageEvent<Reply>): void => finish(data);
    worker.onerror = (): void => finish({ crash: "the engine could not start; check the connection and reload" });
    worker.postMessage(this.#module);
    return worker;
  }

  #finish(reply: Reply): void {
    clearTimeout(this.#watchdog);
    if ("crash" in reply) {
      this.#worker?.terminate();
      this.#worker = undefined;
    }
    const finished = this.#waiting.shift();
    if ("text" in reply) finished?.resolve(reply.text);
    else finished?.reject(new Error("crash" in reply ? reply.crash : reply.refusal));
    this.#sendNext();
  }
}
