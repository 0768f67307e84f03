import { button, h } from "../dom";
import "./results.css";

/** How far some work has come. */
export interface Advance {
  unit: string;
  done: number;
  total?: number | null;
}

export interface ProgressWidget {
  /** Hidden but between `start` and `finish`. It fades in, so quick work shows nothing. */
  element: HTMLElement;
  start(label?: string): void;
  /** Names the next part of the work. The clock goes on. */
  step(label: string): void;
  update(advance: Advance): void;
  finish(): void;
}

/** A bar with a clock and a Stop button. The clock is the page's, so it goes on while the engine is silent. */
export function createProgress(onStop: () => void): ProgressWidget {
  const [title, count, clock] = [h("span"), h("span", { class: "muted grow" }), h("span", { class: "muted" })];
  const bar = h("progress", { "aria-label": "Progress" });
  const element = h(
    "div",
    { class: "progress", hidden: true },
    title,
    count,
    clock,
    button("Stop", onStop, "small"),
    bar,
  );
  let timer: number | undefined;
  function step(label: string): void {
    title.textContent = label;
    count.textContent = "";
    bar.removeAttribute("value");
  }
  return {
    element,
    start(label = "Working") {
      const started = performance.now();
      clearInterval(timer);
      timer = window.setInterval(
        () => (clock.textContent = `${((performance.now() - started) / 1000).toFixed(1)} s`),
        100,
      );
      step(label);
      clock.textContent = "";
      element.hidden = false;
    },
    step,
    update({ unit, done, total }) {
      const [part, whole] = [done, total].map((amount) => amount?.toLocaleString("en"));
      count.textContent = total ? `${part} of ${whole} ${unit}` : done ? `${part} ${unit}` : "";
      if (total) bar.value = done / total;
      else bar.removeAttribute("value");
    },
    finish() {
      clearInterval(timer);
      element.hidden = true;
    },
  };
}
