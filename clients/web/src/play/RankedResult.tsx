import { withSubPath } from "../browser/address";
import { FIELD_SIZE, SKILL_GAMES } from "../game/skill";
import { localDay, signed } from "../ui/format";
import type { SkillChange } from "./standing";

export function Beaten({ count }: { count: number }) {
  return (
    <p class="beaten">
      <b>
        You beat {count} of {FIELD_SIZE}
      </b>{" "}
      computer racers
    </p>
  );
}

/** The game that dropped out of the skill score, or else how many games the score has so far. */
export function SkillChangeNote({ step: { beaten, dropped }, played }: SkillChange) {
  if (!dropped) {
    return (
      <p class="muted">
        You have played {played} of the {SKILL_GAMES} games that make up your skill score.
      </p>
    );
  }
  const change = beaten - dropped.beaten;
  return (
    <p class="muted">
      <a href={withSubPath(`/replay/${dropped.game_id}`)}>
        Your game of {localDay(dropped.finished_at)}
      </a>
      , which beat {dropped.beaten}, drops out of your last {SKILL_GAMES}:{" "}
      {change ? <b class={change < 0 ? "bad" : "good"}>{signed(change)}</b> : "no change"}.
    </p>
  );
}
