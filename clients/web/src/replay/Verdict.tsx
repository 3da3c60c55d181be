import type { Analysis } from "pyramid-solitaire-client";
import { describeError } from "../ui/ErrorMessage";
import type { Load } from "../ui/useLoad";
import { describeOutcome } from "./analysis";

/** The analysis's one-line verdict on skill and luck, or its loading or error state. */
export function Verdict({ analysis }: { analysis: Load<Analysis> }) {
  let text = "Analysing the moves. This takes a second or two…";
  if (analysis.value) text = describeOutcome(analysis.value);
  if (analysis.error) text = describeError(analysis.error);
  return (
    <p class="verdict" role="status">
      {text}
    </p>
  );
}
