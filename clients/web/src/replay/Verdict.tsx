import type { Analysis } from "pyramid-solitaire-client";
import { inWords } from "../ui/Failure";
import type { Load } from "../ui/useLoad";
import { outcomeInWords } from "./judging";

/** What was skill in a game and what was luck, or why that is not known yet. */
export function Verdict({ analysis }: { analysis: Load<Analysis> }) {
  let words = "Weighing each choice. This takes a second or two…";
  if (analysis.value) words = outcomeInWords(analysis.value);
  if (analysis.error) words = inWords(analysis.error);
  return (
    <p class="verdict" role="status">
      {words}
    </p>
  );
}
