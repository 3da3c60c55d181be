import { races } from "../api/routes";
import type { Race } from "../api/types";
import { at, useAddress } from "../browser/address";
import { ReplayLink } from "../leaderboards/Entries";
import { dealPath } from "../play/deals";
import { Failure } from "../ui/Failure";
import { counted, ordinal, signed } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Page } from "../ui/Page";
import { PlayerName, Rank } from "../ui/PlayerName";
import { useAction } from "../ui/useAction";
import { ProgressChart } from "./ProgressChart";
import { colourOf, scoreOf, termsOf, withBestRivals } from "./racers";

function headlineOf({ me, players }: Race): string {
  if (me?.rank) return me.rank === 1 ? "You won the race!" : `You came ${ordinal(me.rank)}`;
  // The marks keep a right-to-left name from reordering the sentence.
  return players[0]?.rank ? `\u2068${players[0].name}\u2069 won the race` : "Nobody raced";
}

/** The first three as the pyramids of Giza. The list beneath says the same in words. */
function Podium({ race }: { race: Race }) {
  return (
    <div class="podium" aria-hidden="true">
      {race.players
        .filter(({ rank }) => rank && rank <= 3)
        .map((racer) => (
          <div key={racer.id} class={`step step-${racer.rank}`}>
            <span
              class="avatar"
              style={{ "--racer": colourOf(race, racer) }}
              data-initial={[...racer.name][0]}
            />
            <span class="plinth" data-rank={racer.rank} />
          </div>
        ))}
    </div>
  );
}

function Rematch({ race }: { race: Race }) {
  const { route } = useAddress();
  const action = useAction();
  const rematch = async () => route(`/race/${(await races.act(race.code, "rematch")).code}`);
  return (
    <>
      <button
        type="button"
        class="button primary"
        aria-disabled={action.busy}
        onClick={() => action.run(rematch)}
      >
        <Icon name="recycle" />
        {race.rematch_code ? "Join the rematch" : "Rematch"}
      </button>
      <Failure error={action.error} />
      {action.error && race.rematch_code && (
        <a class="button" href={at(`/race/${race.rematch_code}`)}>
          Watch the rematch
        </a>
      )}
    </>
  );
}

export function Results({ race }: { race: Race }) {
  const pictured = withBestRivals(race);
  return (
    <Page title={headlineOf(race)} lead={termsOf(race)} wide>
      <div class="columns">
        <div class="panel">
          <Podium race={pictured} />
          <Rematch race={race} />
          <ol class="rows" aria-label="Results">
            {race.players.map((racer) => (
              <li key={racer.id} class={racer.id === race.me?.id ? "mine" : undefined}>
                <Rank rank={racer.rank} />
                <span class="who">
                  <PlayerName player={racer} mine={racer.id === race.me?.id} />
                  <span class="soft">
                    {counted(racer.moves, "move")}
                    {racer.rating_change !== null && (
                      <span class={racer.rating_change < 0 ? "bad" : "good"}>
                        {" "}
                        · {signed(racer.rating_change)} rating
                      </span>
                    )}
                  </span>
                </span>
                <span class="score">{scoreOf(racer)}</span>
                {racer.game_id && <ReplayLink id={racer.game_id} name={racer.name} />}
              </li>
            ))}
          </ol>
        </div>
        <div class="panel">
          <h2>Cards cleared over time</h2>
          <ProgressChart race={pictured} />
          <div class="actions">
            {race.seed && (
              <a class="button" href={at(dealPath(race.seed, race.passes))}>
                Practise this deal
              </a>
            )}
            <a class="button" href={at("/race")}>
              New race
            </a>
          </div>
        </div>
      </div>
    </Page>
  );
}
