/** What passes between the page and the worker. Offsets count UTF-16, as a string's do. */

export interface Range {
  from: number;
  to: number;
}

/** A stretch of a file or a prompt's entry. It has no range if that text is no longer at hand. */
export interface Place {
  source: string;
  range: Range | null;
}

export interface Problem {
  message: string;
  /** Where it is, and then the other places that bear on it. Lines and columns count from 1. */
  spans: (Place & { line: number; column: number; text: string | null })[];
  notes: string[];
  hint: string | null;
  fix: (Place & { insert: string }) | null;
}

/** `stopped` is the user's Stop. `limit` is time, memory or stack. `crash` is a fault of the engine, or of its loading. */
export type Cause = "error" | "check" | "limit" | "stopped" | "crash";

export interface Failure {
  message: string;
  cause: Cause;
  problems: Problem[];
  /** As a terminal shows it, with the lines of source. */
  text: string;
}

/** The texts of the workspace, by their paths. */
export type Files = Record<string, string>;

export interface Limits {
  seconds: number;
  bytes: number;
}

export interface Progress {
  kind: "progress";
  seconds: number;
  /** What is counted, in the plural. It may be empty. */
  unit: string;
  done: number;
  total: number | null;
}

export type ToWorker = { starter: WebAssembly.Module } | { whole: WebAssembly.Module } | { request: string };

/** An answer is the JSON of `{reply}` or `{failure}`. After a `trap` the worker is of no more use. */
export type FromWorker = { event: string } | { answer: string } | { trap: Failure } | { needsWhole: true };

export function failure(cause: Cause, message: string, hint: string | null = null): Failure {
  const problems = [{ message, spans: [], notes: [], hint, fix: null }];
  return { message, cause, problems, text: hint ? `${message}\nhint: ${hint}` : message };
}
