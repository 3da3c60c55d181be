import { useState } from "preact/hooks";
import type { Card } from "pyramid-solitaire-client";
import { CardBack, CardFace } from "../cards/CardFace";

interface Props {
  /** Null is shown face down. The card flips when it becomes known. */
  card: Card | null;
  /** The entry animation. Only the value at the first render is used. */
  arrival: "from-stock" | "put-back";
}

export function FlipCard({ card, arrival }: Props) {
  const [initialArrival] = useState(arrival);
  return (
    <span class={`card ${initialArrival} ${card ? "face-up" : ""}`}>
      {initialArrival === "from-stock" && <CardBack />}
      {card && <CardFace card={card} />}
    </span>
  );
}
