import { RANKS } from "pyramid-solitaire-client";
import { Courts } from "./Courts";
import { rankLabel } from "./names";
import { BLUE, GOLD, IVORY, RED, TEAL } from "./palette";

const RAY_ANGLES = Array.from({ length: 24 }, (_, ray) => ray * 15);

/** The SVG definitions that all cards share. Suits are 20 units wide, centred on the origin. */
export function CardArt() {
  return (
    <svg class="card-art" aria-hidden="true">
      <defs>
        <path
          id="suit-H"
          d="M0 9.5C-3 5-10 1.5-10-4a5.2 5.2 0 0 1 10-1.8A5.2 5.2 0 0 1 10-4C10 1.5 3 5 0 9.5z"
        />
        <path id="suit-D" d="M0-10.5Q3.6-4.6 8.4 0 3.6 4.6 0 10.5-3.6 4.6-8.4 0-3.6-4.6 0-10.5z" />
        <path
          id="suit-S"
          d="M0-10.5C3-6 9.5-3 9.5 2a4.6 4.6 0 0 1-8.4 2.6Q1.4 8 3.8 10h-7.6Q-1.4 8-1.1 4.6A4.6 4.6 0 0 1-9.5 2C-9.5-3-3-6 0-10.5z"
        />
        <path
          id="suit-C"
          d="M-3.4-2.4a4.7 4.7 0 1 1 6.8 0A4.7 4.7 0 1 1 1 3.8Q1.2 8 3.8 10h-7.6Q-1.2 8-1 3.8a4.7 4.7 0 1 1-2.4-6.2z"
        />
        {/* Via `<use>`, a rank is no visible text that a button's label must repeat. */}
        {[...RANKS].map((rank) => (
          <text
            key={rank}
            id={`index-${rank}`}
            x="8"
            y="42"
            transform={rank === "T" ? "scale(0.9 1)" : undefined}
          >
            {rankLabel(rank)}
          </text>
        ))}
        <g id="rays">
          {RAY_ANGLES.map((angle) => (
            <path
              key={angle}
              d={angle % 30 ? "M0-29v-5" : "M0-29v-10"}
              transform={`rotate(${angle})`}
            />
          ))}
        </g>
        <g id="wing">
          <path d="M-5-5C-14-16-26-22-37-22c0 18 12 31 31 31z" fill={GOLD} />
          <path d="M-6-3C-12-9-18-12-24-13c1 10 8 17 18 18z" fill={TEAL} />
          <path
            d="M-23-9-36-14M-21-4l-11-2M-17 1l-9 1M-12 4l-5 3"
            stroke={BLUE}
            stroke-width="1.2"
          />
          <path d="M-4-13q-7-4-5-12M-7 10q-8 4-6 14" fill="none" stroke={GOLD} stroke-width="1.8" />
        </g>
        <g id="card-back">
          <rect width="100" height="140" rx="9" fill={IVORY} />
          <rect x="4" y="4" width="92" height="132" rx="6" fill={BLUE} />
          <g fill="none" stroke={GOLD} stroke-width="1.2">
            <rect x="8.5" y="8.5" width="83" height="123" rx="3" />
            <path d="M14 20l6-6 6 6 6-6 6 6 6-6 6 6 6-6 6 6 6-6 6 6 6-6 6 6M14 120l6 6 6-6 6 6 6-6 6 6 6-6 6 6 6-6 6 6 6-6 6 6 6-6" />
          </g>
          <g transform="translate(50 79)">
            <use href="#wing" />
            <use href="#wing" transform="scale(-1 1)" />
            <circle cy="-32" r="11" fill={RED} stroke={GOLD} stroke-width="1.8" />
            <circle cy="-11" r="5" fill={GOLD} />
            <ellipse cy="4" rx="9" ry="13" fill={TEAL} stroke={GOLD} stroke-width="1.8" />
            <path d="M-8-1H8M0-1v18M0 23l6 10H-6z" fill={GOLD} stroke={GOLD} stroke-width="1.4" />
          </g>
        </g>
        <Courts />
      </defs>
    </svg>
  );
}
