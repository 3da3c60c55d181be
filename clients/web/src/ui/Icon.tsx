const PATHS = {
  back: "M15 5l-7 7 7 7",
  bolt: "M13 3L5 13.5h6L10 21l9-11h-6.5z",
  book: "M12 7c-2-2-5-2.5-9-2v13c4-.5 7 0 9 2 2-2 5-2.5 9-2V5c-4-.5-7 0-9 2zv13",
  cards: "M10 3.5l10 2.7-3.8 14.3-10-2.7zM6 6.5l-3.5 1L5 16",
  chart: "M5 20v-7M12 20V4M19 20V9",
  check: "M5 13l4.5 4.5L19 7",
  close: "M6 6l12 12M18 6L6 18",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  down: "M5 9l7 7 7-7",
  download: "M12 3v12M8 11l4 4 4-4M5 15v5h14v-5",
  flag: "M5 21V4h14l-3.5 4.5L19 13H5",
  forward: "M9 5l7 7-7 7",
  ghost: "M5 21V10a7 7 0 0 1 14 0v11l-3.5-2.5L12 21l-3.5-2.5zM9.5 10v1.5M14.5 10v1.5",
  hint: "M2 12q10-11 20 0-10 11-20 0zM12 9.5a2.5 2.5 0 1 0 .01 0",
  lock: "M5 11h14v9H5zM8 11V7a4 4 0 0 1 8 0v4",
  medal: "M12 3a6 6 0 1 0 .01 0M8.5 14l-1 7 4.5-2.5 4.5 2.5-1-7",
  menu: "M9.5 6h5M6.5 12h11M3.5 18h17",
  options: "M4 7h8M18 7h2M4 17h2M12 17h8M15 4v6M9 14v6",
  pause: "M8 5v14M16 5v14",
  people:
    "M9 4a3.5 3.5 0 1 0 .01 0M2.5 20a6.5 6 0 0 1 13 0M16 4.5a3.3 3.3 0 0 1 0 6M18 14.5q3.5 1.5 3.5 5.5",
  play: "M8 5l11 7-11 7z",
  recycle: "M19.5 13a7.5 7.5 0 1 1-2-6l2 2M20 4v5.5h-5.5",
  screen: "M3 4h18v12H3zM12 16v4M8 20h8",
  share: "M12 15V3M8 7l4-4 4 4M5 12v8h14v-8",
  sun: "M12 8a4 4 0 1 0 .01 0M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.3 1.3M17.7 17.7L19 19M5 19l1.3-1.3M17.7 6.3L19 5",
  trophy: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3q0 5 4 5M17 6h4q0 5-4 5M12 15v5M8 20h8",
  undo: "M8 4L3 9l5 5M3 9h11a5.5 5.5 0 0 1 0 11h-3",
} as const;

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
