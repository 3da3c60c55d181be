import { useState } from "preact/hooks";
import type { Card } from "pyramid-solitaire-client";
import { CardBack, CardFace } from "../cards/CardFace";

interface Props {
  /** Null lies face down, and turns over when the card is known. */
  card: Card | null;
  /** How it gets here. Only the first value counts: a card arrives once. */
  arrival: "from-stock" | "put-back";
}

export function TurningCard({ card, arrival }: Props) {
  const [arrived] = useState(arrival);
  return (
    <span class={`card ${arrived} ${card ? "face-up" : ""}`}>
      {arrived === "from-stock" && <CardBack />}
      {card && <CardFace card={card} />}
    </span>
  );
}
