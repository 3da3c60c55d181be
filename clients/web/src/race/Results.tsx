import { PLACES } from "pyramid-solitaire-client";
import { races } from "../api/client";
import { at, linkTo } from "../browser/address";
import { clubPath } from "../clubs/paths";
import { passesInWords } from "../game/passes";
import { challengePath, dealPath } from "../play/deals";
import { Download } from "../ui/Download";
import { Page } from "../ui/Page";
import { ShareButton } from "../ui/Share";
import { HostBar } from "./host/HostBar";
import { NextRound } from "./NextRound";
import { Placings } from "./Placings";
import { RacePodium, SeriesPodium } from "./Podium";
import { ProgressChart } from "./ProgressChart";
import { withBestRivals } from "./racers";
import { Banter } from "./rivals/Banter";
import { RoundLinks, RunningScore, Standings } from "./Score";
import type { Evening } from "./useEvening";
import { finalHeadline, headlineOf, isFinal, leadOf } from "./words";

function Chart({ evening: { race, club } }: { evening: Evening }) {
  return (
    <div class="panel">
      <h2>Cards cleared over time</h2>
      <ProgressChart race={withBestRivals(race)} />
      <div class="actions">
        {race.seed && (
          <a class="button" href={at(dealPath(race.seed, race.passes))}>
            Practise this deal
          </a>
        )}
        {race.seed && race.me?.game_id && race.me.moves > 0 && (
          <ShareButton
            label="Challenge"
            text={`I took ${race.me.cleared} of this pyramid’s ${PLACES} cards with ${passesInWords(race.passes)}. Your turn.`}
            url={linkTo(challengePath(race.seed, race.passes, race.me.game_id))}
          />
        )}
        <a class="button" href={at(club ? clubPath(club.id) : "/race")}>
          {club ? "To the club" : "New race"}
        </a>
      </div>
      <Download name={`race-${race.code}`} file={() => races.csv(race.code)}>
        Results as CSV
      </Download>
    </div>
  );
}

export function Results({ evening, pinned }: { evening: Evening; pinned: boolean }) {
  const { race, series, viewerId } = evening;
  const final = !pinned && isFinal(race, series) ? series : null;
  return (
    <Page
      title={final ? finalHeadline(final, viewerId) : headlineOf(race)}
      lead={leadOf(race)}
      wide
    >
      <div class="columns">
        <div class="panel">
          {final ? (
            <SeriesPodium race={race} series={final} />
          ) : (
            <RacePodium race={withBestRivals(race)} />
          )}
          <Banter race={race} />
          <NextRound evening={evening} pinned={pinned} />
          {!(pinned || race.ghosts.length) && <HostBar evening={evening} />}
          {final ? (
            <>
              <Standings race={race} series={final} viewerId={viewerId} />
              <RoundLinks series={final} />
            </>
          ) : (
            <Placings race={race} />
          )}
        </div>
        <div class="stack">
          {final ? (
            <div class="panel">
              <h2>The last round</h2>
              <Placings race={race} />
            </div>
          ) : (
            <RunningScore evening={evening} />
          )}
          <Chart evening={evening} />
        </div>
      </div>
    </Page>
  );
}
