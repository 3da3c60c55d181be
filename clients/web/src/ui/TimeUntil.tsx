import { clockTime } from "./format";
import { useNow } from "./useNow";

/** Counts down by the server's clock. Screen readers do not announce a `timer` as it changes. */
export function TimeUntil({ moment }: { moment: string }) {
  return (
    <b class="time-until" role="timer">
      {clockTime(Date.parse(moment) - useNow() + 999)}
    </b>
  );
}
