import type { ComponentChildren } from "preact";
import { GOLD, INK, IVORY, RED, SKIN, TEAL } from "./palette";

/** Draws the left half of a figure, and its mirror image. */
function Mirrored({ children }: { children: ComponentChildren }) {
  return (
    <>
      {children}
      <g transform="matrix(-1 0 0 1 84 0)">{children}</g>
    </>
  );
}

function Collar() {
  return (
    <g fill="none">
      <path d="M8 84c1-14 14-22 34-22s33 8 34 22z" fill={GOLD} />
      <path d="M26 65c4 12 28 12 32 0" stroke={TEAL} stroke-width="3.5" />
      <path d="M18 68c8 18 40 18 48 0" stroke="currentColor" stroke-width="3.5" />
    </g>
  );
}

/** An Egyptian-style eye, looking left. */
function Eye({ x, y }: { x: number; y: number }) {
  return (
    <g transform={`translate(${x} ${y})`}>
      <path d="M-4 0q4-4 8 0q-4 3-8 0zM4 0h4" fill={IVORY} stroke={INK} stroke-width="1.2" />
      <circle cx="-.4" cy="-.3" r="1.6" fill={INK} />
    </g>
  );
}

/** The striped wig that the animal-headed Jacks wear. */
function Wig() {
  return (
    <>
      <path d="M44 22c14-2 22 8 22 22v30H56V58l-4 22H41V46z" fill="currentColor" />
      <path d="M41 76h11.5M41 70h12.5M56 70h10M56 64h10" stroke={IVORY} stroke-width="1.8" />
    </>
  );
}

/** A pharaoh, a queen, and four Jacks: cat, ibis, falcon and jackal. Each fills 84 by 84. */
export function Courts() {
  return (
    <>
      <g id="court-K">
        <Collar />
        <Mirrored>
          <path d="M42.5 7C31 7 24 11 21 20L9 54q7 7 18 7l1 19h8V60h6.5z" fill={GOLD} />
          <path
            d="M19.5 26H30M17 33h13M14.5 40H30M12 47h19M11 54h22M27.2 62H36M27.5 69H36M28 76h8M27 13l5 9M35 8.5l3 13"
            stroke="currentColor"
            stroke-width="3.3"
          />
          <path d="M42.5 24H29v15c0 10 6 18 13.5 18z" fill={SKIN} />
          <path d="M29 32c-5-2-5 8 0 9z" fill={SKIN} />
          <path d="M28 21h14.5v5H28z" fill={TEAL} />
          <path d="M31 30q4-2.5 8 0" fill="none" stroke={INK} stroke-width="1.3" />
          <g transform="matrix(-.9 0 0 1 35.5 0)">
            <Eye x={0} y={35} />
          </g>
        </Mirrored>
        <path d="M39.5 43.5q2.5 2 5 0" fill="none" stroke="#8d4f26" stroke-width="1.2" />
        <path d="M37 48.5q5-1.5 10 0q-5 4.5-10 0z" fill="#9c2f24" />
        <path d="M39 56h6l1.5 15h-9z" fill={INK} />
        <path d="M42 25c-6-7-4-14 0-14s6 7 0 14z" fill={RED} stroke={IVORY} />
      </g>
      <g id="court-Q">
        <Collar />
        <path
          d="M27 27l-2 8-4.5 8.5 3.5 1.5-.5 3 1.5 1.2-.7 2 1 4.3c1 2 6 1.5 10 .5L35 65c3 5 13 5 17-1l-2-22-4-12z"
          fill={SKIN}
        />
        <path d="M26 28 33 3c14-2 30 3 40 13L51 45l-6-10z" fill="currentColor" />
        <path d="M26 28l1.2-4.5L47 31l6.5 10.7L51 45l-6-10z" fill={GOLD} />
        <path d="M30 14c12 0 24 4 35 12.5" fill="none" stroke={GOLD} stroke-width="5" />
        <path
          d="M30 14c12 0 24 4 35 12.5"
          fill="none"
          stroke={TEAL}
          stroke-width="2.6"
          stroke-dasharray="4 2.5"
        />
        <path d="M28 22c-7-3-7-11-3-12s4 5 3 12z" fill={GOLD} />
        <path d="M27.5 33.5q5-2.5 11 1" fill="none" stroke={INK} stroke-width="1.2" />
        <Eye x={31.5} y={38} />
        <path d="M23.3 47.5l6 1.7-5.2 2.3.7-2.3z" fill="#9c2f24" />
        <circle cx="45" cy="49" r="4" fill={GOLD} />
        <circle cx="45" cy="49" r="1.7" fill={TEAL} />
      </g>
      <g id="court-JS">
        <Collar />
        <path d="M34 46h14v22c-6 2-11 1-14-3z" fill={INK} />
        <Wig />
        <path d="M33 28 35 2l9 22zM41 27 50 2l5 29z" fill={INK} />
        <path d="M46 25l3.5-13 2 14z" fill={GOLD} />
        <path d="M50 25c-10-4-19-1-23 8L8 41c-2 2 0 6 3 6l22 4c12 2 22-8 21-20z" fill={INK} />
        <path d="M30 35q4-5 9-1h6q-8 5-15 1z" fill={GOLD} />
        <circle cx="35" cy="34.5" r="1.5" fill={INK} />
        <path d="M13 44.5l17 1.5 3-2" fill="none" stroke={GOLD} />
      </g>
      <g id="court-JH">
        <Collar />
        <circle cx="44" cy="13" r="10" fill={GOLD} />
        <circle cx="44" cy="13" r="6" fill="currentColor" />
        <path d="M24 33c2-10 12-14 24-12v46c-6 3-13 2-17-2 1-8-1-14-6-19z" fill={IVORY} />
        <Wig />
        <path d="M23 33c2-11 14-15 27-12l-4 11c-8-5-16-4-23 1z" fill="currentColor" />
        <path d="M25 32c-9 1-13 8-10 17 2-4 6-5 12-4z" fill={GOLD} />
        <path d="M15 38c-2 3-1 8 0 11l3-4z" fill={INK} />
        <path d="M33 38c-2 6-1 11 2 15 0-5 1-9 4-14z" fill={TEAL} />
        <Eye x={34} y={36} />
      </g>
      <g id="court-JD">
        <Collar />
        <path d="M34 16a11 11 0 1 0 22-6 10 10 0 0 1-22 6z" fill={GOLD} />
        <path d="M27 30c4-9 18-10 22-2v39c-5 3-12 2-15-2 4-9 4-18-2-24l-6-3z" fill={TEAL} />
        <Wig />
        <path d="M28 29C14 34 6 46 6 62c4-12 11-20 23-22z" fill={INK} />
        <Eye x={35} y={31} />
      </g>
      <g id="court-JC">
        <Collar />
        <Mirrored>
          <path
            d="M42.5 21H36L21 5c-3 10-2 20 0 27-3 10 2 18 11 23l-1 10c3 4 7 5 11.5 5z"
            fill="currentColor"
          />
          <path d="M23.5 13l8 10-7 4z" fill={GOLD} />
          <path d="M26 35q8-3 11.5 5-9 2-11.5-5z" fill={GOLD} />
          <ellipse cx="32.3" cy="37.5" rx="1.2" ry="3" fill={INK} />
          <path
            d="M42 47q-1 6-7 4M32 46l-15-1M32 49l-13 4"
            fill="none"
            stroke={IVORY}
            stroke-width=".9"
          />
        </Mirrored>
        <path d="M38.5 44h7L42 48zM42 23l3 4.5-3 4.5-3-4.5z" fill={GOLD} />
        <circle cx="17.5" cy="28" r="4" fill="none" stroke={GOLD} stroke-width="1.8" />
      </g>
    </>
  );
}
