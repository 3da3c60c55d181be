import { useEffect } from "preact/hooks";
import { useRoute } from "preact-iso";
import type { Replay } from "pyramid-solitaire-client";
import { PLACES, Refusal } from "pyramid-solitaire-client";
import { games } from "../../api/client";
import { at, useAddress } from "../../browser/address";
import { passesInWords } from "../../game/passes";
import { dealPath } from "../../play/deals";
import { Failure } from "../../ui/Failure";
import { Figures } from "../../ui/Figures";
import { submitting } from "../../ui/fields";
import { quoted, resultTime } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { Loaded } from "../../ui/Loaded";
import { Page } from "../../ui/Page";
import { showToast } from "../../ui/toast";
import { useAction } from "../../ui/useAction";
import { useLoad } from "../../ui/useLoad";
import { useRacerName } from "../useRacerName";
import { NO_GHOST, raceGhosts } from "./starting";

function Challenge({ replay, seed }: { replay: Replay; seed: string }) {
  const { route } = useAddress();
  const name = useRacerName();
  const action = useAction();
  const sender = quoted(replay.player.name);
  async function race() {
    await name.save();
    route(await raceGhosts([replay.id]));
  }
  return (
    <Page
      title={`${sender} challenges you`}
      lead={`The same cards, with ${passesInWords(replay.passes)}. Your clock starts after a countdown.`}
    >
      <form class="panel" onSubmit={submitting(() => action.run(race))}>
        <Figures
          of={{
            Cards: `${replay.cleared}/${PLACES}`,
            Time: resultTime(replay.elapsed_ms ?? 0),
            Moves: replay.moves,
          }}
        />
        <p>
          Their game plays back beside yours, as a ghost. Tap cards that add up to 13, and clear
          more of the pyramid, or as much in less time. <a href={at("/rules")}>How to play</a>
        </p>
        {name.field}
        <Failure error={action.error} />
        <button type="submit" class="button primary" aria-disabled={action.busy}>
          <Icon name="ghost" />
          Race this ghost
        </button>
        <a class="button" href={at(dealPath(seed, replay.passes))}>
          Play the deal alone
        </a>
      </form>
    </Page>
  );
}

/** `/deal/{seed}?ghost=`. A ghost that has gone leaves the deal itself. */
export default function ChallengePage() {
  const { ghost = "", ...rest } = useRoute().query;
  const { path, route } = useAddress();
  const load = useLoad(() => games.replay(ghost), [ghost]);
  const replay = load.value;
  const seed =
    replay && !replay.assisted && !replay.offline && replay.racer_type === "player" && replay.seed;
  const gone = replay ? !seed : load.error instanceof Refusal && !load.error.passing;
  useEffect(() => {
    if (!gone) return;
    showToast(NO_GHOST);
    route(`${path}?${new URLSearchParams(rest)}`, true);
  }, [gone]);
  if (replay && seed) return <Challenge replay={replay} seed={seed} />;
  return <Page title="A challenge">{!gone && <Loaded load={load}>{() => null}</Loaded>}</Page>;
}
