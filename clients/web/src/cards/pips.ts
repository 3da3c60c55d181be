/** Where the pips of each number card sit on a 100 by 140 face, below the index. */

type Pip = readonly [x: number, y: number];

const pair = (y: number): Pip[] => [
  [27, y],
  [73, y],
];
const middle = (...ys: number[]): Pip[] => ys.map((y) => [50, y]);
const SIX = [66, 93, 120].flatMap(pair);
const EIGHT = [62, 82.5, 103, 123.5].flatMap(pair);

export const PIPS: Record<number, { size: number; positions: Pip[] }> = {
  2: { size: 33, positions: middle(71, 113) },
  3: {
    size: 28,
    positions: [
      [50, 72],
      [29, 112],
      [71, 112],
    ],
  },
  4: { size: 27, positions: [72, 113].flatMap(pair) },
  5: { size: 25, positions: [...[68, 118].flatMap(pair), ...middle(93)] },
  6: { size: 23, positions: SIX },
  7: { size: 22, positions: [...SIX, ...middle(79.5)] },
  8: { size: 22, positions: [...SIX, ...middle(79.5, 106.5)] },
  9: { size: 19, positions: [...EIGHT, ...middle(93)] },
  10: { size: 19, positions: [...EIGHT, ...middle(72, 113)] },
};
