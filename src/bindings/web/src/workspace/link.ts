import { fromUint8Array, toUint8Array } from "js-base64";
import { filesNeeded, fromJson, MIB, NewerVersion, textOf, toJson } from "./project";
import type { Content, Project } from "./project";

/** Of the JSON in a link, once it is inflated. */
const MOST_BYTES = 2 * MIB;
/** Chromium opens no address of over 2 MiB. */
const MOST_LETTERS = MIB;
const TOO_LARGE = "This link holds more than a link may: 2 MiB of text, or 1 MiB once compressed.";

/** What a link shares of a project: the shown tab's state, the open file, and the files that those need. */
export function sharedPart({ title, files, current, tab, states }: Project): Project {
  const state = { [tab]: states[tab] };
  if (tab === "mllego")
    return { title: "MLL-EGO", files: new Map([["main.kal", ""]]), current: "main.kal", tab, states: state };
  const open: Content = files.get(current) ?? "";
  const needed = filesNeeded(files, [textOf(open) ?? "", ...textsIn(states[tab])]);
  return { title, files: new Map([[current, open], ...needed]), current, tab, states: state };
}

function textsIn(json: unknown): string[] {
  if (typeof json === "string") return [json];
  return json && typeof json === "object" ? Object.values(json).flatMap(textsIn) : [];
}

/** `#v1=`, then the project's JSON, in zlib's format, in base64url. */
export async function toFragment(project: Project): Promise<string> {
  const json = new Blob([JSON.stringify(toJson(project))]);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const fragment = `#v1=${fromUint8Array(new Uint8Array(packed), true)}`;
  if (json.size > MOST_BYTES || fragment.length > MOST_LETTERS) throw new Error(TOO_LARGE);
  return fragment;
}

/** Throws an error that is worded for the user. */
export async function fromFragment(fragment: string): Promise<Project> {
  const [, version = "", letters = ""] = /^#v(\d+)=(.*)$/.exec(fragment) ?? [];
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      if ((size += chunk.length) > MOST_BYTES) throw new RangeError();
      stream.enqueue(chunk);
    },
  });
  if (fragment.length > MOST_LETTERS) throw new Error(TOO_LARGE);
  try {
    if (Number(version) > 1) throw new NewerVersion();
    const packed = toUint8Array(letters);
    // A browser inflates each piece whole, and one may grow a thousandfold.
    const pieces = new ReadableStream<BufferSource>({
      start(stream) {
        for (let at = 0; at < packed.length; at += 1024) stream.enqueue(packed.slice(at, at + 1024));
        stream.close();
      },
    });
    const json = new Response(pieces.pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded));
    const project = fromJson(await json.json());
    return { ...project, states: project.tab in project.states ? { [project.tab]: project.states[project.tab] } : {} };
  } catch (cause) {
    if (size > MOST_BYTES) throw new Error(TOO_LARGE, { cause });
    if (cause instanceof NewerVersion) throw new Error("This link is from a newer version of Kalmar.", { cause });
    throw new Error("This link is damaged or cut short. Check that all of it was copied.", { cause });
  }
}
