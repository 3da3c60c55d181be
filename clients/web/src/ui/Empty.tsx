import type { ComponentChildren } from "preact";
import type { Card } from "pyramid-solitaire-client";
import { Fan } from "../cards/Fan";

interface Props {
  cards?: readonly (Card | null)[];
  text: string;
  /** Buttons or links that suggest what to do next. */
  children?: ComponentChildren;
}

export function Empty({ cards = [null, "JS", null], text, children }: Props) {
  return (
    <div class="empty">
      <Fan cards={cards} />
      <p>{text}</p>
      {children && <div class="actions">{children}</div>}
    </div>
  );
}
