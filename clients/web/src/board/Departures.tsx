import { useRef, useState } from "preact/hooks";
import type { Card } from "pyramid-solitaire-client";
import { cardAt, removedBetween, type Spot, type Table } from "pyramid-solitaire-client";
import { CardBack, CardFace } from "../cards/CardFace";
import { type Layout, pixels } from "./layout";

interface Departure {
  id: number;
  /** Removed cards meet and fly into the sun; the others go from the waste back to the stock. */
  removed: boolean;
  cards: { spot: Spot; card: Card | null }[];
  /** Where a dragged card was let go. */
  meetAt?: Spot;
}

function departure(before: Table, after: Table): Omit<Departure, "id"> | null {
  const spots = removedBetween(before, after);
  // A jump through a replay is not one move, so nothing could explain it.
  if (spots.length > 2) return null;
  if (spots.length) {
    return { removed: true, cards: spots.map((spot) => ({ spot, card: cardAt(before, spot) })) };
  }
  const returning = Math.min(after.stock.length - before.stock.length, 4);
  if (returning <= 0) return null;
  return { removed: false, cards: Array(returning).fill({ spot: "waste", card: null }) };
}

function Flight({ layout, flight, onDone }: { layout: Layout; flight: Departure; onDone(): void }) {
  const { cards, removed, meetAt } = flight;
  const boxes = (meetAt === undefined ? cards.map(({ spot }) => spot) : [meetAt]).map(layout.boxOf);
  const { width, height } = layout.boxOf(0);
  const mean = (axis: "x" | "y") => boxes.reduce((sum, box) => sum + box[axis], 0) / boxes.length;
  const meeting = {
    x: Math.max(width / 2, Math.min(layout.width - width * 1.5, mean("x"))),
    y: Math.max(0, mean("y") - height * 0.2),
  };
  const goal = removed
    ? { x: layout.summit.x - width / 2, y: layout.summit.y - height / 2 }
    : layout.boxOf("stock");
  const leftToRight = cards.toSorted((a, b) => layout.boxOf(a.spot).x - layout.boxOf(b.spot).x);

  return (
    <div
      class={removed ? "flight removed" : "flight returned"}
      style={pixels({
        "meet-x": meeting.x,
        "meet-y": meeting.y,
        "goal-x": goal.x,
        "goal-y": goal.y,
        width,
      })}
      onAnimationEnd={(event) => event.target === event.currentTarget && onDone()}
    >
      {leftToRight.map(({ spot, card }, at) => {
        const { x, y, width } = layout.boxOf(meetAt ?? spot);
        const side = cards.length === 1 ? 0 : at * 2 - 1;
        return (
          <div
            key={at}
            class="flier"
            style={{ ...pixels({ x, y, width }), "--side": side, "--at": at }}
          >
            {card ? <CardFace card={card} /> : <CardBack />}
          </div>
        );
      })}
      {removed && <div class="thirteen" />}
    </div>
  );
}

interface Props {
  table: Table;
  layout: Layout;
  /** Where the last gesture dropped a card, if it was a drag. */
  droppedOn?: Spot;
}

/** Cards on their way out. They follow from the difference between one table and the next. */
export function Departures({ table, layout, droppedOn }: Props) {
  const state = useRef({ table, flights: [] as Departure[], count: 0 }).current;
  const [, setLanded] = useState(0);
  if (state.table !== table) {
    const next = departure(state.table, table);
    if (next)
      state.flights.push({
        ...next,
        id: ++state.count,
        meetAt: next.removed ? droppedOn : undefined,
      });
    state.table = table;
  }
  const land = (id: number) => {
    state.flights = state.flights.filter((flight) => flight.id !== id);
    setLanded(id);
  };
  return (
    <div aria-hidden="true">
      {state.flights.map((flight) => (
        <Flight key={flight.id} layout={layout} flight={flight} onDone={() => land(flight.id)} />
      ))}
    </div>
  );
}
