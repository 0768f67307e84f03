/** So many pixels make a press a drag. */
const SLACK = 10;

export interface Drag {
  /** What is to follow the pointer. It is asked for once the press has become a drag. */
  lift(): HTMLElement;
  /** The element under the pointer at the end, if it matches `targets`. */
  drop(target: HTMLElement | null): void;
  /** A selector, which is empty if there are none. */
  targets(): string;
}

/** Lets a mouse, a pen or a finger drag by the handle. A drag is no click. */
export function draggable(handle: HTMLElement, drag: Drag): void {
  handle.addEventListener("pointerdown", (press) => {
    if (!press.isPrimary || press.button !== 0) return;
    const listening = new AbortController();
    const { signal } = listening;
    let lifted: HTMLElement | undefined;
    let targets: string | undefined;
    let target: HTMLElement | null = null;

    function move({ clientX, clientY }: PointerEvent): void {
      const [right, down] = [clientX - press.clientX, clientY - press.clientY];
      if (!lifted && Math.hypot(right, down) < SLACK) return;
      lifted ??= ghost(drag.lift());
      targets ??= drag.targets();
      lifted.style.translate = `${right}px ${down}px`;
      target?.classList.remove("is-target");
      target = (targets && document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>(targets)) || null;
      target?.classList.add("is-target");
    }

    function end(event: PointerEvent): void {
      listening.abort();
      if (!lifted) return;
      lifted.remove();
      target?.classList.remove("is-target");
      // The click that this release makes, if it makes one, bears its time.
      const swallow = (click: Event) => click.timeStamp === event.timeStamp && click.stopPropagation();
      addEventListener("click", swallow, { capture: true, once: true });
      if (event.type === "pointerup") drag.drop(target);
    }

    addEventListener("pointermove", move, { signal });
    addEventListener("pointerup", end, { signal });
    addEventListener("pointercancel", end, { signal });
  });
}

/** A copy that floats above the page, where no scrolling box cuts it off. */
function ghost(original: HTMLElement): HTMLElement {
  const { left, top, width } = original.getBoundingClientRect();
  const copy = original.cloneNode(true) as HTMLElement;
  copy.inert = true;
  copy.classList.add("mll-ghost");
  Object.assign(copy.style, { left: `${left}px`, top: `${top}px`, scale: `${width / original.offsetWidth}` });
  return document.body.appendChild(copy);
}
