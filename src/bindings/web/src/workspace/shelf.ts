import * as v from "valibot";
import { download } from "../dom";
import { notify } from "../notices";
import { DEFAULT_LIMITS, fromJson, LEAST_LIMITS, MIB, MOST_LIMITS, NewerVersion, toJson } from "./project";
import type { Limits, Project } from "./project";

const PREFIX = "kalmar:project:";
/** A browser stores about 5 MB for a site, and the sources come first. */
export const MOST_STORED_BYTES = MIB;

/** A project, with what only this browser knows of it. */
export interface Kept extends Project {
  id: string;
  limits: Limits;
  changed: number;
  /** An example that nobody has edited is in the gallery, and is dropped when it is left. */
  isExample: boolean;
}

const within = (limit: keyof Limits) =>
  v.pipe(v.number(), v.minValue(LEAST_LIMITS[limit]), v.maxValue(MOST_LIMITS[limit]));

const Local = v.object({
  limits: v.fallback(v.object({ seconds: within("seconds"), bytes: within("bytes") }), DEFAULT_LIMITS),
  changed: v.number(),
  isExample: v.boolean(),
});

export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

/** The projects in the browser's storage, each under a key of its own. What it cannot read, it leaves alone. */
export class Shelf {
  /** What this page last saw under each key. Anything else there is another page's work. */
  private readonly seen = new Map<string, string>();
  private readonly unstored = new Map<string, Kept>();

  get hasUnstored(): boolean {
    return [...this.unstored.values()].some((project) => !project.isExample);
  }

  /** The latest first. */
  list(): Kept[] {
    const ids = new Set([...storedIds(), ...this.unstored.keys()]);
    return [...ids].flatMap((id) => this.peek(id) ?? []).sort((a, b) => b.changed - a.changed);
  }

  /** A project, to work on. */
  take(id: string): Kept | undefined {
    if (!this.unstored.has(id)) this.seen.set(id, recall(PREFIX + id) ?? "");
    return this.peek(id);
  }

  isChangedElsewhere(id: string): boolean {
    const stored = recall(PREFIX + id);
    return stored !== null && stored !== this.seen.get(id);
  }

  put(project: Kept): void {
    if (this.isChangedElsewhere(project.id)) {
      this.unstored.delete(project.id);
      project.id = newId();
      project.title = `${project.title.slice(0, 240)} (copy)`;
      notify("Another browser tab has changed this project, so your version is now a copy. Both are under Projects.", {
        isWarning: true,
        isLasting: true,
      });
    }
    const { id, limits, changed, isExample } = project;
    const files = new Map([...project.files].filter(([, content]) => isStorable(content)));
    if (files.size === 0) files.set("main.kal", "");
    const current = files.has(project.current) ? project.current : [...files.keys()][0];
    const text = JSON.stringify({ ...toJson({ ...project, files, current }), limits, changed, isExample });
    try {
      localStorage.setItem(PREFIX + id, text);
      this.seen.set(id, text);
      this.unstored.delete(id);
    } catch {
      this.unstored.set(id, project);
    }
  }

  isStored(id: string): boolean {
    return !this.unstored.has(id);
  }

  remove(id: string): void {
    this.unstored.delete(id);
    remember(PREFIX + id, null);
  }

  /** Offers each project that cannot be read as a download. */
  reportUnreadable(): void {
    for (const id of storedIds()) {
      const text = recall(PREFIX + id) ?? "";
      try {
        read(id, text);
      } catch (error) {
        const fault = error instanceof NewerVersion ? "is from a newer version of Kalmar" : "is damaged";
        const offer = () => {
          download("project.json", text);
          notify("Once you have the file, the project can go.", {
            action: { label: "Remove it", run: () => this.remove(id) },
          });
        };
        notify(`A project that this browser holds ${fault}, and is left as it is.`, {
          isWarning: true,
          action: { label: "Download it", run: offer },
        });
      }
    }
  }

  private peek(id: string): Kept | undefined {
    try {
      return this.unstored.get(id) ?? read(id, recall(PREFIX + id) ?? "");
    } catch {
      return undefined;
    }
  }
}

/** Text may have been typed here. Bytes came from a file, which the user still has. */
export function isStorable(content: string | Uint8Array): boolean {
  return typeof content === "string" || content.length <= MOST_STORED_BYTES;
}

function read(id: string, text: string): Kept {
  const json: unknown = JSON.parse(text);
  return { ...fromJson(json), ...v.parse(Local, json), id };
}

function storedIds(): string[] {
  try {
    return Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : []));
  } catch {
    return [];
  }
}

type Store = "localStorage" | "sessionStorage";

/** A browser that refuses its storage throws even on a look at it. */
export function recall(key: string, store: Store = "localStorage"): string | null {
  try {
    return window[store].getItem(key);
  } catch {
    return null;
  }
}

/** For a preference, whose loss needs no message. */
export function remember(key: string, value: string | null, store: Store = "localStorage"): void {
  try {
    if (value === null) window[store].removeItem(key);
    else window[store].setItem(key, value);
  } catch {
    // The page works without it.
  }
}
