import { type Card, rankOf, suitOf } from "./card";
import { GOLD } from "./palette";
import { PIPS } from "./pips";

function Suit({ card, x, y, size }: { card: Card; x: number; y: number; size: number }) {
  return (
    <use href={`#suit-${suitOf(card)}`} transform={`translate(${x} ${y}) scale(${size / 20})`} />
  );
}

function Picture({ card }: { card: Card }) {
  const rank = rankOf(card);
  const pips = PIPS[rank];
  if (pips) {
    return pips.at.map(([x, y]) => (
      <Suit key={`${x} ${y}`} card={card} x={x} y={y} size={pips.size} />
    ));
  }
  if (rank === 1) {
    return (
      <>
        <use href="#rays" x="50" y="92" stroke={GOLD} stroke-width="2.4" stroke-linecap="round" />
        <Suit card={card} x={50} y={92} size={38} />
      </>
    );
  }
  return (
    <>
      <path class="niche" d="M7 133V93a43 43 0 0 1 86 0v40z" />
      <use href={`#court-${rank === 11 ? card : card.charAt(0)}`} x="8" y="49" />
    </>
  );
}

/** The index fills the top third, which is all that shows of a covered card. */
export function CardFace({ card }: { card: Card }) {
  return (
    <svg class={`face suit-${suitOf(card)}`} viewBox="0 0 100 140" aria-hidden="true">
      <use href={`#index-${card.charAt(0)}`} />
      <Suit card={card} x={78} y={25} size={27} />
      <g class="picture">
        <Picture card={card} />
      </g>
    </svg>
  );
}

export function CardBack() {
  return (
    <svg class="back" viewBox="0 0 100 140" aria-hidden="true">
      <use href="#card-back" />
    </svg>
  );
}
