// People press a button twice, fast or slowly. The second press must never reach another button.
import type { MouseEvent } from "react";

/**
 * A ref for a box whose buttons come and go. If the box got shorter, what is below it would move up under the
 * pointer. At the end of the page, what is above it would move down.
 */
export function neverShrink(box: HTMLElement | null): (() => void) | undefined {
  if (!box) return;
  const observer = new ResizeObserver(() => (box.style.minHeight = getComputedStyle(box).height));
  observer.observe(box);
  return () => observer.disconnect();
}

/** A decline can come back between the two clicks of a double click, and the second would then pay again. */
export function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}

/** Focus goes to the heading and not to a field, where a second Enter would place an order. */
export const focusCheckout = (): void => document.getElementById("checkout")?.focus({ preventScroll: true });
