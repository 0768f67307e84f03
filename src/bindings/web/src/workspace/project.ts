import { fromUint8Array, toUint8Array } from "js-base64";
import * as v from "valibot";
import type { Limits } from "../engine";

export const TABS = ["explore", "compare", "play", "mllego"] as const;
export type TabName = (typeof TABS)[number];

/** A source is text. Any other file keeps its bytes until it is edited. */
export type Content = string | Uint8Array;

export type { Limits };

export const MIB = 2 ** 20;
export const DEFAULT_LIMITS: Limits = { seconds: 30, bytes: 512 * MIB };
export const LEAST_LIMITS: Limits = { seconds: 1, bytes: 16 * MIB };
export const MOST_LIMITS: Limits = { seconds: 86_400, bytes: 2048 * MIB };
export const MOST_FILES = 200;

/** Files that belong together, with what each tab shows. A link or an example opens as a project of its own. */
export interface Project {
  title: string;
  /** Never empty. */
  files: Map<string, Content>;
  current: string;
  tab: TabName;
  states: Partial<Record<TabName, unknown>>;
}

/** A path within the project. */
export const FileName = v.pipe(
  v.string(),
  v.nonEmpty("A file needs a name."),
  v.maxLength(255, "A name has at most 255 letters."),
  v.regex(/^[^\p{Cc}\\]*$/u, "A name has no backslash and no control character."),
  v.check(
    (name) => name.split("/").every((part) => !/^\.{0,2}$/.test(part)),
    "A name is a path such as data/heaps.csv.",
  ),
);

const File = v.union([
  v.object({ name: FileName, text: v.string() }),
  v.object({ name: FileName, base64: v.pipe(v.string(), v.regex(/^[A-Za-z0-9+/]*={0,2}$/)) }),
]);

const VERSION = 1;

/** The JSON of a project, in links and in the browser's storage. */
const Written = v.object({
  version: v.literal(VERSION),
  title: v.pipe(v.string(), v.maxLength(255)),
  files: v.pipe(v.array(File), v.minLength(1), v.maxLength(MOST_FILES)),
  current: v.string(),
  tab: v.picklist(TABS),
  states: v.record(v.string(), v.unknown()),
});

export function toJson({ title, files, current, tab, states }: Project): v.InferOutput<typeof Written> {
  const written = [...files].map(([name, content]) =>
    typeof content === "string" ? { name, text: content } : { name, base64: fromUint8Array(content) },
  );
  return { version: VERSION, title, files: written, current, tab, states };
}

export class NewerVersion extends Error {}

/** Throws if the JSON is no project. */
export function fromJson(json: unknown): Project {
  if (v.is(v.object({ version: v.pipe(v.number(), v.gtValue(VERSION)) }), json)) throw new NewerVersion();
  const { title, files: written, current, tab, states } = v.parse(Written, json);
  const files = new Map(
    written.map((file) => [file.name, "text" in file ? withNewlines(file.text) : toUint8Array(file.base64)]),
  );
  if (!files.has(current)) throw new Error("its open file is missing");
  return { title, files, current, tab, states };
}

export function projectOf(title: string, name: string, text: string): Project {
  return { title, files: new Map([[name, text]]), current: name, tab: "explore", states: {} };
}

export function isSource(name: string): boolean {
  return /\.kal$/i.test(name);
}

/** The editor has only these line ends, and the engine's offsets must count the same text. */
export function withNewlines(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** The text of a file in UTF-8, or in UTF-16 with its mark. Other bytes have none. */
export function textOf(content: Content): string | undefined {
  if (typeof content === "string") return content;
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[content.subarray(0, 2).join()] ?? "utf-8";
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(content);
    return text.includes("\0") ? undefined : text;
  } catch {
    return undefined;
  }
}

/** `name`, or else `name` with the least number that makes it new. */
export function unusedName(name: string, isTaken: (name: string) => boolean): string {
  let unused = name;
  for (let count = 2; isTaken(unused); count++) unused = name.slice(-240).replace(/(\.[^./\s]+)?$/, `-${count}$1`);
  return unused;
}

/** The files that these texts may use or read, also through others. A path that is computed may be any data file. */
export function filesNeeded(files: ReadonlyMap<string, Content>, texts: string[]): Map<string, Content> {
  const needed = new Map<string, Content>();
  const waiting = [...texts];
  for (const text of waiting) {
    const quoted = new Set(text.split(/["“”„]/).map((part) => part.split("/").at(-1)));
    const readsAny = /\bread\s*\((?!\s*["“”„][^"“”„]*["“”„]\s*[,)])/.test(text);
    for (const [name, content] of files) {
      if (needed.has(name) || !(quoted.has(name.split("/").at(-1)) || (readsAny && !isSource(name)))) continue;
      needed.set(name, content);
      if (isSource(name)) waiting.push(textOf(content) ?? "");
    }
  }
  return needed;
}
