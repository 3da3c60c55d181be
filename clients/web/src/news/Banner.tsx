import { useEffect, useState } from "preact/hooks";
import { token } from "../api/token";
import { at, useAddress } from "../browser/address";
import { quoted } from "../ui/format";
import { Icon } from "../ui/Icon";
import { showToast } from "../ui/toast";
import { useAction } from "../ui/useAction";
import { useAlarm } from "../ui/useTitle";
import { decline, takeSeat } from "./answers";
import { type Call, calls, dismiss, followEvents } from "./feed";

/** A race's own page needs a moment to claim the calls that are about it. */
const SETTLE_MS = 300;

const WAYS_THERE: Record<string, string> = {
  race_started: "Go to the race",
  race_finished: "See the result",
  club_race: "See the race",
};

function wordsFor({ type, by }: Call): string {
  const name = quoted(by?.name ?? "Someone");
  switch (type) {
    case "invited":
      return `${name} invites you to a race`;
    case "club_race":
      return `${name} opened a race in your club`;
    case "club_removed":
      return `${name} removed you from a club`;
    case "next_round":
      return `${name} opened the next round`;
    case "race_started":
      return "Your race has started";
    case "race_finished":
      return "Your race has finished";
    case "race_cancelled":
      return "Your race was called off";
    default:
      return "The host removed you from a race";
  }
}

function Shown({ call }: { call: Call }) {
  const { route } = useAddress();
  const action = useAction(showToast);
  const code = call.race_code ?? "";
  const close = () => dismiss((other) => other === call);
  const join = async () => {
    route(await takeSeat(code));
    close();
  };
  useAlarm(wordsFor(call));
  return (
    <div class="call">
      <span>{wordsFor(call)}</span>
      {(call.type === "invited" || call.type === "next_round") && (
        <button type="button" class="button small primary" onClick={() => action.run(join)}>
          Join
        </button>
      )}
      {call.type === "invited" && (
        <button type="button" class="button small" onClick={() => action.run(() => decline(code))}>
          Decline
        </button>
      )}
      {WAYS_THERE[call.type] && (
        <a class="button small primary" href={at(`/race/${code}`)}>
          {WAYS_THERE[call.type]}
        </a>
      )}
      <button type="button" class="icon-button" aria-label="Dismiss" onClick={close}>
        <Icon name="close" />
      </button>
    </div>
  );
}

/** The most pressing of the player's calls, on whatever page they are. */
export function Banner() {
  const call = calls.value.findLast(({ type }) => type === "race_started") ?? calls.value.at(-1);
  const [settled, setSettled] = useState<Call>();
  useEffect(() => (token.value ? followEvents() : undefined), [token.value]);
  useEffect(() => {
    const timer = setTimeout(setSettled, SETTLE_MS, call);
    return () => clearTimeout(timer);
  }, [call]);
  return call && call === settled ? <Shown call={call} /> : null;
}
