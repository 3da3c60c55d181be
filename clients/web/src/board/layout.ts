/** Where everything lies on a board of a given size, in pixels. */
import { columnOf, rowOf, type Spot } from "../game/table";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Layout {
  width: number;
  height: number;
  /** The bounds of the whole pyramid. */
  pyramid: Box;
  /** Where the sun stands once the pyramid is cleared, and where removed cards fly. */
  summit: { x: number; y: number };
  boxOf(spot: Spot): Box;
}

// Lengths are in card widths.
const CARD_HEIGHT = 1.4;
const COLUMN = 1.06;
const PYRAMID_WIDTH = 6 * COLUMN + 1;
/** The least step between rows leaves a covered card's whole index in view. */
const ROW_STEP = { least: 0.55, wide: 0.76, upright: 0.92 };
const LEAST_HEIGHT = CARD_HEIGHT + 6 * ROW_STEP.least;
/** The room that the piles need beside the pyramid's upper rows, or else above them. */
const PILES_BESIDE = 0.85;
const PILES_ABOVE = 0.9;

const WIDEST_CARD_PX = 116;
const MARGIN_PX = 4;
const PILE_INSET_PX = 12;
export const PILE_LABEL_PX = 26;

const clamp = (value: number, least: number, most: number) =>
  Math.max(least, Math.min(most, value));

export function layOut(width: number, height: number): Layout {
  const across = width - 2 * MARGIN_PX;
  const down = height - 2 * MARGIN_PX;
  const beside = Math.min(across / (PYRAMID_WIDTH + 2 * PILES_BESIDE), down / LEAST_HEIGHT);
  const above = Math.min(
    across / PYRAMID_WIDTH,
    (down - PILE_LABEL_PX) / (LEAST_HEIGHT + PILES_ABOVE),
  );
  const stacked = beside < Math.min(above, WIDEST_CARD_PX);
  const card = Math.min(Math.max(above, beside), WIDEST_CARD_PX);

  // A tall screen spends its spare height on larger piles and on showing more of each card.
  const spare = down / card - LEAST_HEIGHT;
  const pile = card * (stacked ? clamp(spare / 3.5, 1, 1.4) : 1);
  const reserved = stacked ? PILE_LABEL_PX + card * PILES_ABOVE + (pile - card) * 4 : 0;
  const widestStep = card * (stacked ? ROW_STEP.upright : ROW_STEP.wide);
  const step = Math.min((down - reserved - card * CARD_HEIGHT) / 6, widestStep);
  const tall = card * CARD_HEIGHT + 6 * step;
  const slack = down - reserved - tall;
  const pyramid = {
    x: (width - card * PYRAMID_WIDTH) / 2,
    y: MARGIN_PX + reserved + slack * 0.7,
    width: card * PYRAMID_WIDTH,
    height: tall,
  };
  const stockX = Math.max(PILE_INSET_PX, pyramid.x - card * 1.1);
  const stockY = MARGIN_PX + slack * (stacked ? 0.25 : 0.7);

  return {
    width,
    height,
    pyramid,
    summit: { x: width / 2, y: Math.min(pyramid.y + tall * 0.38, height * 0.4) },
    boxOf(spot) {
      if (typeof spot === "string") {
        const x = stockX + (spot === "waste" ? pile * 1.14 : 0);
        return { x, y: stockY, width: pile, height: pile * CARD_HEIGHT };
      }
      const row = rowOf(spot);
      return {
        x: pyramid.x + (columnOf(spot) + (6 - row) / 2) * card * COLUMN,
        y: pyramid.y + row * step,
        width: card,
        height: card * CARD_HEIGHT,
      };
    },
  };
}

export function overlap(a: Box, b: Box): number {
  const across = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const down = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.max(0, across) * Math.max(0, down);
}

/** Lengths as CSS variables: `{ x: 3 }` becomes `--x: 3px`. */
export const pixels = (lengths: object): Record<string, string> =>
  Object.fromEntries(Object.entries(lengths).map(([name, px]) => [`--${name}`, `${px}px`]));
