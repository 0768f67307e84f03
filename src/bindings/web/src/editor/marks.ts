import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

export interface Mark {
  /** From 1. */
  line: number;
  /** The line gets the classes `cm-marked` and this one, by default `warn`. */
  tone?: "accent" | "good" | "warn" | "bad";
}

export const setMarks = StateEffect.define<Mark[]>();

/** Tinted lines, which stay with their text as it is edited. */
export const marks = StateField.define({
  create: () => Decoration.none,
  update(marked, { changes, effects, newDoc }) {
    const wanted = effects.find((effect) => effect.is(setMarks))?.value;
    const tinted = ({ line, tone = "warn" }: Mark) =>
      Decoration.line({ class: `cm-marked ${tone}` }).range(newDoc.line(line).from);
    return wanted ? Decoration.set(wanted.map(tinted), true) : marked.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});
