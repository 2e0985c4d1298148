// What passes between the page, the worker and src/wasm. Places count UTF-16 units.

export interface Stretch {
  from: number;
  to: number;
}

export interface Fix {
  at: Stretch;
  replacement: string;
}

export interface Problem {
  severity: "error" | "warning";
  code: string;
  message: string;
  hint: string | null;
  at: Stretch | null;
  line: number | null;
  fixes: Fix[];
}

export interface Section {
  html: string;
  svg: string | null;
}

export interface View {
  sections: Section[];
  answersLeftOut: number;
  problems: Problem[];
}

export interface Token {
  at: Stretch;
  style: string;
}

export interface Topic {
  name: string;
  kind: "builtin" | "keyword" | "notation" | "library" | "libraryFunction";
  group: string;
  heading: string;
  about: string;
  example: string;
  /** A library's page of the manual, in Markdown. */
  page: string;
}

export interface Run {
  script: string;
  /** Scripts whose definitions this one may use. */
  earlier?: string[];
  exact?: boolean;
  all?: boolean;
}

export type Format = "bbcode" | "markdown" | "csv" | "json" | "svg";

export type Request = { run: Run } | { write: Format };

/** After a crash, the worker's memory is in no state to be used again. */
export type Reply = { text: string } | { refusal: string } | { crash: string };

/** The view of a run that ended with no word from the engine. */
export function failedView(error: unknown): View {
  const problem = { code: "", message: messageOf(error), hint: null, at: null, line: null, fixes: [] };
  return { sections: [], answersLeftOut: 0, problems: [{ severity: "error", ...problem }] };
}

export function hasErrors(view: View): boolean {
  return view.problems.some((problem) => problem.severity === "error");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
