import "./rivals.css";

const INK = "#1b2148";
const eyes = (y: number, apart: number, r = 1.9) => (
  <>
    <circle cx={24 - apart} cy={y} r={r} fill={INK} />
    <circle cx={24 + apart} cy={y} r={r} fill={INK} />
  </>
);
const stroke = (d: string, colour = INK) => (
  <path d={d} fill="none" stroke={colour} stroke-width="1.5" stroke-linecap="round" />
);

const FACES = [
  <>
    <circle cx="24" cy="24" r="24" fill="#cfe6d3" />
    <path d="M4 35a20 24 0 0 1 40 0q-20 9-40 0" fill="#8a6334" />
    {stroke("M18 12l-2 8-8 3M30 12l2 8 8 3M16 20h16", "#d9b36b")}
    <ellipse cx="24" cy="32" rx="11" ry="12" fill="#79b86f" />
    {stroke("M17 29q2.5 2 5 0M26 29q2.5 2 5 0M20 37q4 3 8 0")}
  </>,
  <>
    <circle cx="24" cy="24" r="24" fill="#9ad5d3" />
    <path d="M14 17q-9-1-7-7 7 0 10 4M34 17q9-1 7-7-7 0-10 4" fill="#b9803f" />
    <rect x="13" y="9" width="22" height="30" rx="11" fill="#dda55c" />
    <path d="M19 11q1-6 5-4 4-2 5 4-5 2-10 0" fill="#8a5a28" />
    <ellipse cx="24" cy="35" rx="12" ry="9" fill="#f6dcae" />
    {eyes(21, 6)}
    {stroke("M15 19h6M27 19h6M19 31l2 1M29 31l-2 1M17 38q7 3 14-1")}
  </>,
  <>
    <circle cx="24" cy="24" r="24" fill="#d8c7f2" />
    <path d="M9 8l9 5h12l9-5 1 20q0 16-16 16T8 28z" fill="#7a5540" />
    <circle cx="17" cy="24" r="7.5" fill="#fff3d6" />
    <circle cx="31" cy="24" r="7.5" fill="#fff3d6" />
    {eyes(24, 7, 3.2)}
    <path d="M21 29h6l-3 7z" fill="#f3b13c" />
    {stroke("M16 37l2 2 2-2M28 37l2 2 2-2", "#e5c79a")}
  </>,
  <>
    <circle cx="24" cy="24" r="24" fill="#f3c04e" />
    <path d="M10 7l10 8h8l10-8 1 21q-2 13-15 14Q11 41 9 28z" fill="#2b2d55" />
    <path d="M13 25q5-5 9 1-5 3-9-1M35 25q-5-5-9 1 5 3 9-1" fill="#6fe3c8" />
    {stroke("M18 23.5v3M30 23.5v3")}
    <path d="M22 31h4l-2 2.5z" fill="#ff9d88" />
    {stroke("M20 35q2 2 4-1 2 3 4 1M17 33l-6 1M31 33l6 1", "#fff3d6")}
  </>,
  <>
    <circle cx="24" cy="24" r="24" fill="#f5a37c" />
    <path d="M9 38Q5 8 25 8q12 0 14 13l-5 6 1 16q-13 8-26-5" fill="#2846ad" />
    <path d="M21 17q10-3 15 3l-2 8 1 15q-8 5-16 3 6-14 2-29" fill="#fffaf0" />
    <path d="M34 19q11 1 9 13-3-5-10-4z" fill="#f3b13c" />
    <circle cx="28" cy="21" r="2.3" fill={INK} />
    {stroke("M22 17l11 2M27 24q1 5-2 9")}
  </>,
];

export function RivalFace({ level }: { level: number }) {
  return (
    <svg class="portrait" viewBox="0 0 48 48" aria-hidden="true">
      {FACES[level - 1]}
    </svg>
  );
}
