/**
 * Makes every control safe from a double tap. The spot that was tapped is covered for half a
 * second, so a second tap reaches neither that control nor whatever has taken its place.
 */
import { signal } from "@preact/signals";

export const DOUBLE_TAP_MS = 500;

const CONTROLS = "a, button, summary, .switch";
/** The cards have their own, much shorter guard. Undo and the like are meant to be tapped fast. */
const EXEMPT = ".board, [data-repeats]";

interface Spot {
  left: number;
  top: number;
}

const covered = signal<Spot | null>(null);
let lastTap: Spot | null = null;
let timer: ReturnType<typeof setTimeout>;

/** Also called when a slow action ends, since its result may appear under the finger. */
export function coverLastTap(): void {
  covered.value = lastTap;
  clearTimeout(timer);
  timer = setTimeout(() => {
    covered.value = null;
  }, DOUBLE_TAP_MS);
}

export function coverTap({ clientX, clientY }: MouseEvent): void {
  lastTap = { left: clientX, top: clientY };
  coverLastTap();
}

export function noteTap(event: MouseEvent): void {
  const { target, detail } = event;
  const isWithin = (selector: string) => target instanceof Element && target.closest(selector);
  if (isWithin(".tap-shield")) return;
  // A click from the keyboard has no `detail`.
  if (detail > 0 && isWithin(CONTROLS) && !isWithin(EXEMPT)) coverTap(event);
  else lastTap = null;
}

/** The page has one, and so has each sheet, since a modal dialog is above all the rest. */
export function TapShield() {
  return (
    covered.value && (
      <div
        class="tap-shield"
        style={{ left: `${covered.value.left}px`, top: `${covered.value.top}px` }}
        aria-hidden="true"
        // Keeps the focus where it is, and selects no text.
        onMouseDown={(event) => event.preventDefault()}
      />
    )
  );
}
