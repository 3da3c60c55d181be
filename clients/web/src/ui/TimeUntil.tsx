import { clockTime } from "./format";
import { useNow } from "./useNow";

/** Counts down by the server's clock. Being a timer, it is not announced with each second. */
export function TimeUntil({ moment }: { moment: string }) {
  return (
    <b class="time-until" role="timer">
      {clockTime(Date.parse(moment) - useNow() + 999)}
    </b>
  );
}
