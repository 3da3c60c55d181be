import { PASS_MODES, PASS_NAMES } from "../game/passes";
import { signed } from "../ui/format";
import { Page } from "../ui/Page";
import measured from "./measured.json";
import { RateTable } from "./RateTable";
import "./guide.css";

const PHASES = { opening: "The opening", middle: "The middle", end: "The end" };
const VERDICTS: Record<string, { label: string; tone?: string }> = {
  helps: { label: "helps", tone: "good" },
  harms: { label: "harms", tone: "bad" },
  none: { label: "no clear effect" },
};

function Tip({ title, advice, classic, effect }: (typeof measured.tips)[number]) {
  // A title reads as advice, so a harmful tip is flagged in the title for those who skim.
  const verdicts = PASS_MODES.map((passes) => effect[passes].verdict);
  const backfires = verdicts.includes("harms") && !verdicts.includes("helps");
  return (
    <article class="tip">
      <h3>
        {title} {classic && <span class="tag">classic</span>}
        {backfires && <span class="tag bad">backfires</span>}
      </h3>
      <p>{advice}</p>
      <dl class="effects">
        {PASS_MODES.map((passes) => {
          const { points, margin, verdict } = effect[passes];
          return (
            <div key={passes}>
              <dt>{PASS_NAMES[passes]}</dt>
              <dd class={VERDICTS[verdict]?.tone}>
                <b>
                  {signed(points, 1)} <small>±{margin.toFixed(1)}</small>
                </b>{" "}
                {VERDICTS[verdict]?.label}
              </dd>
            </div>
          );
        })}
      </dl>
    </article>
  );
}

export default function StrategyPage() {
  const { players, dealt, tips, games, command } = measured;
  const count = (passes: keyof typeof games) => games[passes].toLocaleString("en");
  return (
    <Page
      title="Strategy"
      subtitle="Every tip here was tried in simulated play. Not all the old advice holds up."
    >
      <div class="panel prose">
        <h2>What good habits are worth</h2>
        <p>
          The casual player takes any match in sight. The guided one follows the tips that help.
          Neither sees the stock. On the deals that you usually get here, which are picked so that
          one of the two can win:
        </p>
        <RateTable columns={{ "Casual wins": dealt.casual, "Guided wins": dealt.guided }} />
        <p>On all the deals that can be won by someone who knows the stock:</p>
        <RateTable columns={{ "Casual wins": players.casual, "Guided wins": players.guided }} />
        <p class="muted">
          Under each tip: the percentage points that it alone adds to the casual player’s win rate
          on all winnable deals. Tips overlap, so their effects don’t add up.
        </p>
      </div>
      {Object.entries(PHASES).map(([phase, name]) => (
        <div key={phase} class="panel prose">
          <h2>{name}</h2>
          {tips
            .filter((tip) => tip.phase === phase)
            .sort((a, b) => b.effect["3"].points - a.effect["3"].points)
            .map((tip) => (
              <Tip key={tip.id} {...tip} />
            ))}
        </div>
      ))}
      <div class="panel prose">
        <h2>How it was measured</h2>
        <p>
          Each player had the same deals: {count("1")} with one pass, {count("3")} with three and{" "}
          {count("unlimited")} with unlimited passes. The ± is a 95% interval. To repeat it, run{" "}
          <code>{command}</code> in the source folder.
        </p>
      </div>
    </Page>
  );
}
