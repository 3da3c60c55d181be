import { useNow } from "../ui/useNow";

/** Counts by the server's clock. It holds at 1 until the cards really come. */
export function Countdown({ startsAt }: { startsAt: string }) {
  const seconds = Math.max(1, Math.ceil((Date.parse(startsAt) - useNow(50)) / 1000));
  return (
    <div class="countdown" role="timer" aria-label="Countdown">
      <span key={seconds}>{seconds}</span>
    </div>
  );
}
