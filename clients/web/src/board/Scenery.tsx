import { RANKS } from "pyramid-solitaire-client";
import { CardFace } from "../cards/CardFace";
import { Palms } from "../ui/Palms";
import { type Layout, pixelVariables } from "./layout";

const WREATH = [...RANKS, ...[...RANKS].reverse().slice(1)].map(
  (rank, index) => rank + "SHCD"[index % 4],
);
const SPARKS = Array.from({ length: 44 }, (_, spark) => spark);
const STONE_ROWS =
  "M45 10h10M40 20h20M35 30h30M30 40h40M25 50h50M20 60h60M15 70h70M10 80h80M5 90h90";

/** The win animation: cards fan out around the sun, and gold sparks fall. */
function Celebration() {
  return (
    <>
      {WREATH.map((card, index) => {
        const fromMiddle = index - (WREATH.length - 1) / 2;
        const style = {
          "--turn": fromMiddle,
          "--order": Math.abs(fromMiddle),
          zIndex: 20 - Math.abs(fromMiddle),
        };
        return (
          <div key={index} class="wreath-card" style={style}>
            <CardFace card={card} />
          </div>
        );
      })}
      {SPARKS.map((spark) => (
        <i
          key={spark}
          class="spark"
          style={{ "--spark": spark, "--reach": 0.7 + ((spark * 7) % 11) / 9 }}
        />
      ))}
    </>
  );
}

interface Props {
  layout: Layout;
  /** The share of the pyramid that is cleared, from 0 to 1. It sets the sun's height. */
  progress: number;
  won: boolean;
}

/** The desert behind the cards. */
export function Scenery({ layout, progress, won }: Props) {
  const { pyramid, summit, width } = layout;
  const lengths = pixelVariables({
    "summit-y": summit.y,
    ground: pyramid.y + pyramid.height,
    span: pyramid.width,
    radius: Math.min(summit.y, width / 2 - 6),
  });
  return (
    <div
      class={won ? "scenery won" : "scenery"}
      style={{ ...lengths, "--progress": progress }}
      aria-hidden="true"
    >
      <div class="sun" />
      <svg class="landmark west" viewBox="0 0 100 100" aria-hidden="true">
        <Palms transform="translate(58 96)" />
      </svg>
      <svg class="landmark east" viewBox="0 0 100 100" aria-hidden="true">
        <path d="M38 44-8 100h92zM80 66l-28 34h56z" fill="var(--stone)" opacity=".7" />
        <path d="m38 44 14 56h32zM80 66l8 34h20z" fill="var(--stone-shaded)" opacity=".6" />
      </svg>
      <svg class="dunes far" viewBox="0 0 1200 100" preserveAspectRatio="none" aria-hidden="true">
        <path d="M0 40Q110 0 240 34T480 30 720 44 960 20 1200 40V100H0z" />
      </svg>
      {won && <Celebration />}
      <svg class="monument" viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
        <path class="lit" d="M50 0 0 100h100z" />
        <path class="shaded" d="M50 0l16 100h34z" />
        <path class="stone-rows" d={STONE_ROWS} />
        <path class="capstone" d="M50 0l-5 10h10z" />
      </svg>
      <svg class="dunes near" viewBox="0 0 1200 100" preserveAspectRatio="none" aria-hidden="true">
        <path d="M0 20Q160 60 330 26T640 30 930 24 1200 36V100H0z" />
      </svg>
    </div>
  );
}
