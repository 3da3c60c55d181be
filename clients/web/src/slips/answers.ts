/** What the player chose in each slip. It stays on this device, and counts for nothing. */
import { useState } from "preact/hooks";
import type { Slip, SlipChoice } from "pyramid-solitaire-client";
import { readRecord, writeStored } from "../browser/storage";

const KEY = "pyramid.slips.v1";
const MAX_KEPT = 200;

interface Answer {
  /** Missing if the slip was skipped. */
  move?: string;
  /** Whether the player has moved on from it. */
  done?: boolean;
}

export const slipId = ({ game_id, index }: Slip): string => `${game_id}:${index}`;

export function useAnswers() {
  const [answers, setAnswers] = useState(() => readRecord(KEY));
  const answerTo = (slip: Slip): Answer => answers[slipId(slip)] ?? {};

  /** Undefined forgets the answers. */
  function save(slips: readonly Slip[], answer: Answer | undefined) {
    const changes = Object.fromEntries(slips.map((slip) => [slipId(slip), answer]));
    const kept = Object.entries({ ...readRecord(KEY), ...changes }).slice(-MAX_KEPT);
    writeStored(KEY, JSON.stringify(Object.fromEntries(kept)));
    setAnswers(readRecord(KEY));
  }

  return {
    choiceIn: (slip: Slip): SlipChoice | undefined =>
      slip.choices.find(({ move }) => move === answerTo(slip).move),
    isDone: (slip: Slip): boolean => answerTo(slip).done === true,
    choose: (slip: Slip, move: string) => save([slip], { move }),
    finish: (slip: Slip) => save([slip], { ...answerTo(slip), done: true }),
    forget: (slips: readonly Slip[]) => save(slips, undefined),
  };
}
