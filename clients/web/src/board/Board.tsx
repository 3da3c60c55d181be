import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { cardAt, cardsLeft, PLACES, rowOf, type Spot, type Table } from "pyramid-solitaire-client";
import { CardBack } from "../cards/CardFace";
import { cardName } from "../cards/card";
import { passLabel } from "../game/narration";
import { Icon } from "../ui/Icon";
import { useSize } from "../ui/useSize";
import { Departures } from "./Departures";
import { layOut, pixels, type StockAt } from "./layout";
import { Scenery } from "./Scenery";
import { TurningCard } from "./TurningCard";
import { useBoardFocus } from "./useBoardFocus";
import { useGestures } from "./useGestures";
import "./board.css";
import "./motion.css";
import "./scenery.css";

/** What makes a board playable. Without it, it only shows cards. */
export interface Controls {
  lifted: Spot | null;
  refused: { spot: Spot } | null;
  partnersOf(spot: Spot): readonly Spot[];
  onTap(spot: Spot): void;
  onDrop(spot: Spot, onto: Spot): void;
  onPutDown(): void;
}

interface Props {
  table: Table;
  playable: readonly Spot[];
  canRecycle: boolean;
  /** All 28 lie face down: the deal is on its way. */
  faceDown?: boolean;
  /** Cards to point at: a hint, or a replay's next move. */
  marked?: readonly Spot[];
  won?: boolean;
  stockAt?: StockAt;
  controls?: Controls;
  /** Shown in the corner opposite the piles. */
  children?: ComponentChildren;
}

/** Draws a table. It knows neither the rules nor the network: what may be played comes in. */
export function Board(props: Props) {
  const { table, playable, canRecycle, faceDown, marked, won = false, controls, children } = props;
  const element = useRef<HTMLDivElement>(null);
  const size = useSize(element);
  const layout = layOut(size?.width ?? 360, size?.height ?? 480, props.stockAt);
  const [dragged, setDragged] = useState<Spot | null>(null);
  const droppedOn = useRef<Spot | undefined>(undefined);
  const shown = useRef<Table | null>(null);
  const onArrowKey = useBoardFocus(element);
  const handlersOf = useGestures({
    layout,
    playable,
    partnersOf: (spot) => controls?.partnersOf(spot) ?? [],
    onDrag: setDragged,
    onTap(spot) {
      droppedOn.current = undefined;
      controls?.onTap(spot);
    },
    onDrop(spot, onto) {
      droppedOn.current = onto;
      controls?.onDrop(spot, onto);
    },
  });
  useLayoutEffect(() => {
    if (size) shown.current = table;
  });
  useLayoutEffect(() => {
    const card = element.current?.querySelector<HTMLElement>(".refused");
    // Taking the animation off and on again makes a second refusal shake too.
    card?.style.setProperty("animation", "none");
    card?.getBoundingClientRect();
    card?.style.removeProperty("animation");
  }, [controls?.refused]);

  const held = playable.find((spot) => spot === dragged) ?? controls?.lifted ?? null;
  const partners = held === null ? [] : (controls?.partnersOf(held) ?? []);
  const stock = layout.boxOf("stock");
  const top = cardAt(table, "waste");
  const justDrawn = !shown.current || table.stock.length < shown.current.stock.length;

  function spotView(spot: Spot, name: string, content: ComponentChildren) {
    const { x, y, width } = layout.boxOf(spot);
    const place = typeof spot === "number";
    const free = playable.includes(spot);
    const states = {
      free,
      covered: place && !free && !faceDown,
      lifted: spot === controls?.lifted,
      dragged: spot === dragged,
      partner: partners.includes(spot),
      marked: marked?.includes(spot),
      refused: spot === controls?.refused?.spot,
    };
    const classes = Object.entries(states).flatMap(([state, holds]) => (holds ? [state] : []));
    const look = {
      class: `spot ${place ? "place" : spot} ${classes.join(" ")}`,
      style: { ...pixels({ x, y, width }), "--place": place ? spot : 0 },
      "aria-label": name + (states.partner ? ", partner" : "") + (states.marked ? ", next" : ""),
    };
    if (!controls) {
      return (
        <div key={spot} role="img" {...look}>
          {content}
        </div>
      );
    }
    return (
      <button
        key={spot}
        type="button"
        {...look}
        {...handlersOf(spot)}
        tabIndex={place && !free ? -1 : 0}
        aria-pressed={states.lifted || undefined}
      >
        {content}
      </button>
    );
  }

  const stockName = table.stock.length
    ? `Stock, ${table.stock.length} left, draw`
    : `Stock, empty${canRecycle ? ", recycle" : ""}`;

  return (
    // biome-ignore lint/a11y/useSemanticElements: the cards are no form, so no fieldset.
    <div
      ref={element}
      class={`board ${won ? "won" : ""} ${held === null ? "" : "choosing"}`}
      role="group"
      aria-label="Table"
      tabIndex={-1}
      style={pixels({ "stock-x": stock.x, "stock-y": stock.y, pile: stock.width })}
      onKeyDown={(event) => (event.key === "Escape" ? controls?.onPutDown() : onArrowKey(event))}
      onClick={(event) => event.target === event.currentTarget && controls?.onPutDown()}
    >
      {size && (
        <>
          <Scenery
            layout={layout}
            progress={faceDown ? 0 : 1 - cardsLeft(table) / PLACES}
            won={won}
          />
          {spotView(
            "stock",
            stockName,
            table.stock.length ? (
              <span class="card" data-count={table.stock.length}>
                <CardBack />
              </span>
            ) : (
              <Icon name={canRecycle ? "recycle" : "close"} />
            ),
          )}
          {spotView(
            "waste",
            top ? `${cardName(top)}, waste` : `Waste, ${table.waste.length ? "turning" : "empty"}`,
            table.waste.map((card, at) => (
              <TurningCard key={at} card={card} arrival={justDrawn ? "from-stock" : "put-back"} />
            )),
          )}
          <p class="pass-label" style={pixels(layout.label)}>
            {passLabel(table)}
          </p>
          {table.pyramid.map((card, place) => {
            if (!card && !faceDown) return null;
            const state = playable.includes(place) ? "free" : "covered";
            const row = `row ${rowOf(place) + 1}`;
            return spotView(
              place,
              card ? `${cardName(card)}, ${row}, ${state}` : `Face down, ${row}`,
              <TurningCard card={card} arrival={shown.current ? "put-back" : "from-stock"} />,
            );
          })}
          <Departures table={table} layout={layout} droppedOn={droppedOn.current} />
          <div class="corner" style={pixels(layout.corner)}>
            {children}
          </div>
        </>
      )}
    </div>
  );
}
