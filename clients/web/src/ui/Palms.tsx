const FROND = "M0 0C5-9 17-10 25 1 17-4 8-4 0 0z";
const FROND_TURNS = [25, -10, -48];

function Palm({ transform }: { transform: string }) {
  return (
    <g transform={transform}>
      <path d="M-3 0C-2-20 1-38 7-54l2 1C4-37 3-20 3 0z" />
      {FROND_TURNS.flatMap((turn) =>
        [1, -1].map((side) => (
          <path
            key={`${turn} ${side}`}
            d={FROND}
            transform={`translate(8 -53) scale(${side} 1) rotate(${turn})`}
          />
        )),
      )}
    </g>
  );
}

/** Two palms for an SVG scene, about 80 high, standing on the origin. */
export function Palms({ transform }: { transform?: string }) {
  return (
    <g transform={transform} fill="var(--palm)">
      <Palm transform="scale(1.1)" />
      <Palm transform="translate(-9 0) scale(-0.75 0.75)" />
    </g>
  );
}
