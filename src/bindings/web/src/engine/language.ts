/** What an editor asks about a text, and how a text is run. */

import type { Engine } from "./client";
import type { Files, Problem, Range } from "./protocol";

export * from "./runner";

export interface Text {
  name: string;
  source: string;
  files: Files;
  /** For an entry at a prompt: `Runner.definitions`. */
  after?: [name: string, source: string][];
}

export type NameKind = "game" | "function" | "constant" | "parameter" | "variable" | "file" | "unknown";

export interface Token extends Range {
  kind: NameKind | "name" | "keyword" | "number" | "text" | "comment" | "operator" | "bracket" | "punctuation";
  isDefinition: boolean;
  isBuiltIn: boolean;
}

export interface Inspection {
  tokens: Token[];
  /** The range is what to underline. A fix may be in another file. */
  problems: (Problem & { range: Range })[];
  /** Whether a prompt should wait for another line. */
  isUnfinished: boolean;
}

/** In a help text, what stands in backticks is code. */
export interface Help {
  range: Range;
  kind: NameKind;
  head: string;
  text: string;
  example: string | null;
}

export interface Completion {
  range: Range;
  /** In the best order. One without a kind is a keyword or, if it has a head, a choice. */
  offers: { word: string; kind: NameKind | null; head: string; help: string }[];
}

export interface Signature {
  head: string;
  /** Ranges of the head. */
  parameters: Range[];
  active: number | null;
  help: string;
}

export const inspect = (engine: Engine, text: Text) => engine.call<Inspection>("analysis.inspect", text);

export const help = (engine: Engine, text: Text, at: number) =>
  engine.call<Help | null>("analysis.help", { ...text, at });

export const complete = (engine: Engine, text: Text, at: number) =>
  engine.call<Completion>("analysis.complete", { ...text, at });

export const signature = (engine: Engine, text: Text, at: number) =>
  engine.call<Signature | null>("analysis.signature", { ...text, at });

/** It rejects a text with a mistake of syntax. */
export const format = (engine: Engine, text: Text) => engine.call<string>("analysis.format", text);

/** The style sheet for the HTML of answers. */
export const answerStyle = (engine: Engine) => engine.call<string>("run.style");
