import { button, dialog, fill, h, prose } from "../dom";
import opening from "../opening.kal?raw";
import { filesNeeded, projectOf, withNewlines } from "./project";
import type { Project } from "./project";
import type { Workspace } from "./workspace";
import "./workspace.css";

const SOURCES = import.meta.glob<string>("../../../../../examples/**/*.{kal,csv,json,g6}", {
  query: "?raw",
  import: "default",
  eager: true,
});
const FILES = new Map(Object.entries(SOURCES).map(([path, text]) => [path.split("/examples/")[1], withNewlines(text)]));

const capitalised = (text: string) => text.replace(/^./, (letter) => letter.toUpperCase());

interface Example {
  project: Project;
  summary: string;
  isClassic: boolean;
}

/** Its title is its file's name, spelled as its opening comment has it. Its summary is that comment's first sentence. */
function example([path, text]: [string, string]): Example {
  const comment = (/^(#.*\n)*/.exec(text)?.[0] ?? "").replace(/^#+ /gm, "").replaceAll("\n", " ");
  const words = path.replace(/^gallery\/|\.kal$/g, "").split(/[_/]/);
  const spelled = new RegExp(`\\b${words.join("[ -]")}(?:'s (?:game|nim|chess))?(?![\\w/]|\\.\\w)`, "i").exec(
    comment,
  )?.[0];
  const asWritten = (word: string) => (comment.includes(word.toUpperCase()) ? word.toUpperCase() : word);
  const title = capitalised(spelled ?? words.map(asWritten).join(path.startsWith("gallery/") ? " " : ": "));
  const needed = new Map([[path, text], ...filesNeeded(FILES, [text])]);
  // A file that stands alone needs no folder.
  const current = needed.size > 1 ? path : path.split("/").at(-1)!;
  const project = { ...projectOf(title, current, text), ...(needed.size > 1 && { files: needed }) };
  const sentence = /^.*?(?:(?<!\.)\.(?= [A-Z]| $)|(?= {2})|$)/.exec(comment)?.[0].replace(/:$/, ".") ?? "";
  const summary = capitalised(sentence.startsWith(`${title}: `) ? sentence.slice(title.length + 2) : sentence);
  return { project, summary, isClassic: path.startsWith("gallery/") };
}

export function showGallery(workspace: Workspace): void {
  const welcome = {
    project: projectOf("Welcome", "welcome.kal", opening),
    summary: "A game's rules, its values as a plot, a table and a move graph, and a proof.",
    isClassic: false,
  };
  const examples = [welcome, ...[...FILES].filter(([path]) => path.endsWith(".kal")).map(example)];
  const card = ({ project, summary }: Example) =>
    button(
      [h("strong", null, project.title), h("span", { class: "muted" }, prose(summary))],
      () => (workspace.open(project, true), shown.close()),
      "example",
    );
  const group = (title: string, members: Example[]) =>
    members.length > 0 && [h("h3", { class: "label" }, title), h("div", { class: "examples" }, members.map(card))];
  const groups = h("div", { class: "stack" });
  function refresh(): void {
    const wanted = search.value.trim().toLowerCase();
    const found = examples.filter(({ project }) =>
      [project.title, ...project.files.values()].join().toLowerCase().includes(wanted),
    );
    fill(
      groups,
      group(
        "Classic games, each with a check of its theorem",
        found.filter((own) => own.isClassic),
      ),
      group(
        "Tours and studies",
        found.filter((own) => !own.isClassic),
      ),
      found.length === 0 && h("p", { class: "empty" }, "No example has those words."),
    );
  }
  const search = h("input", {
    type: "search",
    placeholder: "Search",
    "aria-label": "Search the gallery",
    oninput: refresh,
  });
  refresh();
  const shown = dialog("Gallery", search, groups);
  shown.classList.add("gallery");
}
