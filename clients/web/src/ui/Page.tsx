import type { ComponentChildren } from "preact";
import { Palms } from "./Palms";
import { useTitle } from "./useTitle";

function Horizon() {
  return (
    <svg
      class="horizon"
      viewBox="0 0 1200 240"
      preserveAspectRatio="xMaxYMax slice"
      aria-hidden="true"
    >
      <circle cx="1085" cy="92" r="52" fill="var(--sun)" />
      <path
        d="M1040 60 925 190h230zM1150 118l-62 72h124zM110 112l-70 80h140z"
        fill="var(--stone)"
      />
      <path
        d="m1040 60 32 130h83zM1150 118l16 72h46zM110 112l18 80h52z"
        fill="var(--stone-shaded)"
      />
      <Palms transform="translate(885 182)" />
      <Palms transform="translate(215 182) scale(-0.8 0.8)" />
      <path d="M0 170q150 20 320-8t380 2 500 6v70H0z" fill="var(--dune-far)" />
      <path d="M0 212q200-40 440-8t420 2 340-8v42H0z" fill="var(--dune)" />
    </svg>
  );
}

interface Props {
  title: string;
  subtitle?: ComponentChildren;
  wide?: boolean;
  children: ComponentChildren;
}

/** The frame of every page that scrolls. */
export function Page({ title, subtitle, wide, children }: Props) {
  useTitle(title);
  return (
    <div class={wide ? "page wide" : "page"}>
      <Horizon />
      <div class="page-title">
        <h1 tabIndex={-1}>{title}</h1>
        {subtitle && <p>{subtitle}</p>}
      </div>
      {children}
    </div>
  );
}
