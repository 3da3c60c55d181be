import type { Passes } from "pyramid-solitaire-client";
import { withSubPath } from "../browser/address";
import { describePasses, PASS_MODES } from "../game/passes";
import { Page } from "../ui/Page";
import measured from "./measured.json";
import "./guide.css";

type Tip = (typeof measured.tips)[number];

const PHASES = { opening: "The opening", middle: "The middle", end: "The end" };

const modesWhere = (tip: Tip, verdict: string): Passes[] =>
  PASS_MODES.filter((passes) => tip.effect[passes].verdict === verdict);

/** Leaves out a tip that does nothing, and one that helps in one mode but harms in another. */
const HELPFUL = measured.tips
  .filter((tip) => modesWhere(tip, "helps").length && !modesWhere(tip, "harms").length)
  .sort((a, b) => b.effect["3"].points - a.effect["3"].points);

function Advice({ tip }: { tip: Tip }) {
  const modes = modesWhere(tip, "helps");
  return (
    <article class="tip">
      <h3>
        {tip.title} {tip === HELPFUL[0] && <span class="tag good">matters most</span>}
      </h3>
      <p>
        {tip.advice}{" "}
        {modes.length < PASS_MODES.length && (
          <span class="muted">Helps with {modes.map(describePasses).join(" or ")}.</span>
        )}
      </p>
    </article>
  );
}

export default function StrategyPage() {
  const { casual, guided } = measured.players;
  return (
    <Page title="Strategy" subtitle="Don’t take every match that you see.">
      <p class="panel prose">
        With 3 passes, a computer that takes any match clears {Math.round(casual["3"].percent)}% of
        the deals that can be won. With these habits it clears {Math.round(guided["3"].percent)}%.
      </p>
      {Object.entries(PHASES).map(([phase, name]) => (
        <div key={phase} class="panel prose">
          <h2>{name}</h2>
          {HELPFUL.filter((tip) => tip.phase === phase).map((tip) => (
            <Advice key={tip.id} tip={tip} />
          ))}
        </div>
      ))}
      <div class="actions">
        <a class="button primary" href={withSubPath("/slips")}>
          Practise your slips
        </a>
      </div>
    </Page>
  );
}
