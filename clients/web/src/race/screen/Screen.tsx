/** Views of a race for an audience: a projector, or a stream overlay. */

import type { Race } from "pyramid-solitaire-client";
import { shareUrl, withSubPath } from "../../browser/address";
import { isolateName, pluralize } from "../../ui/format";
import { QrCode } from "../../ui/QrCode";
import { useTitle } from "../../ui/useTitle";
import { Countdown } from "../Countdown";
import { HostBar } from "../host/HostBar";
import { roomUrl } from "../Invitation";
import { Lanes } from "../Lanes";
import { IdleLimitNotice, TimeLeft } from "../LiveStandings";
import { NextRound } from "../NextRound";
import { Placings } from "../Placings";
import { RacePodium, SeriesPodium } from "../Podium";
import { acceptsPlayers } from "../racers";
import { hasScore, Standings } from "../Score";
import { Seats } from "../Seats";
import { autoStartNote, StartControls } from "../StartControls";
import { Tables } from "../Tables";
import { endsSeries, raceHeadline, raceSummary, roundLabel, seriesHeadline } from "../text";
import type { Room } from "../useRoom";
import "./screen.css";

const LANES_PER_COLUMN = 16;
const LEADER_COUNT = 8;

/** Hides the viewer's own seat, so that the audience does not see it highlighted. */
const withoutViewer = (race: Race): Race => ({ ...race, me: null });

function Main({ room }: { room: Room }) {
  const { series } = room;
  const race = withoutViewer(room.race);
  if (endsSeries(race, series)) {
    return (
      <>
        <h2>{seriesHeadline(series, null)}</h2>
        <SeriesPodium race={race} series={series} />
        <Standings race={race} series={series} viewerId={null} />
      </>
    );
  }
  if (race.status === "finished") {
    return (
      <>
        <h2>{raceHeadline(race)}</h2>
        <RacePodium race={race} />
        <Placings race={race} />
      </>
    );
  }
  if (race.status === "lobby" || race.start === "anytime") {
    return (
      <>
        <h2>{race.players.length ? pluralize(race.players.length, "racer") : "Scan to join"}</h2>
        {!room.isHost && <p>{autoStartNote(race)}</p>}
        {race.start === "anytime" ? <Placings race={race} /> : <Seats race={race} />}
      </>
    );
  }
  if (race.status === "countdown") return <Countdown startsAt={race.starts_at ?? ""} />;
  const columns = Math.min(3, Math.ceil(race.players.length / LANES_PER_COLUMN));
  return (
    <>
      <div class="spread">
        <h2>Live standings</h2>
        <TimeLeft race={race} />
      </div>
      <IdleLimitNotice race={race} />
      {race.open_tables && <Tables race={race} limit={3} />}
      <div class="lanes-frame">
        <Lanes race={race} columns={race.open_tables && race.players.length > 4 ? 3 : columns} />
      </div>
    </>
  );
}

export function Screen({ room }: { room: Room }) {
  const { series, isHost } = room;
  const race = withoutViewer(room.race);
  const title = race.title ?? "Pyramid race";
  useTitle(title);
  return (
    <div class="screen">
      <div class="screen-title">
        <h1>
          <bdi>{title}</bdi>
        </h1>
        <p>{raceSummary(race)}</p>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: with many racers it scrolls. */}
      <section class="panel screen-main" aria-label="The race" tabIndex={0}>
        <Main room={room} />
      </section>
      <div class="screen-side">
        <section class="panel screen-join" aria-label="How to join">
          <QrCode text={roomUrl(race)} label="QR code of the link" />
          <p>
            {race.locked ? "Locked. Watch at" : "Join at"}{" "}
            <b>{shareUrl("/race").replace(/^https?:\/\//, "")}</b>
            <b class="race-code" translate={false}>
              {race.series.code}
            </b>
          </p>
        </section>
        {!endsSeries(race, series) && hasScore(race, room.series) && (
          <section class="panel" aria-label="Score">
            <h2>Score</h2>
            <Standings race={race} series={room.series} viewerId={null} limit={LEADER_COUNT} />
          </section>
        )}
      </div>
      <div class="screen-tools">
        {isHost && acceptsPlayers(race) && <StartControls room={room} />}
        {isHost && race.status === "finished" && <NextRound room={room} />}
        <HostBar room={room} onScreen />
        <a class="button small" href={withSubPath(`/race/${race.series.code}/overlay`)}>
          Stream overlay
        </a>
        <a class="button small" href={withSubPath(`/race/${race.series.code}`)}>
          Exit
        </a>
      </div>
    </div>
  );
}

/** The leaders on a transparent page, for a streaming program's browser source. */
export function Overlay({ room }: { room: Room }) {
  const { series } = room;
  const race = withoutViewer(room.race);
  const leaders = { ...race, players: race.players.slice(0, LEADER_COUNT) };
  const live = race.status === "running";
  useTitle("Stream overlay");
  let body = <Lanes race={leaders} />;
  if (race.status === "lobby") body = <Seats race={leaders} />;
  if (race.status === "countdown") body = <Countdown startsAt={race.starts_at ?? ""} />;
  else if (!live && hasScore(race, series))
    body = <Standings race={race} series={series} viewerId={null} limit={LEADER_COUNT} />;
  return (
    <div class="overlay panel">
      <div class="spread">
        <h1>
          <bdi>{race.title ?? "Pyramid race"}</bdi>
        </h1>
        {live && race.start === "together" && <TimeLeft race={race} />}
      </div>
      <p class="muted">
        {race.status === "cancelled"
          ? "Cancelled"
          : [
              endsSeries(race, series) ? "Final score" : roundLabel(race),
              `Code ${isolateName(race.series.code)}`,
            ]
              .filter(Boolean)
              .join(" · ")}
      </p>
      {live && <IdleLimitNotice race={race} />}
      {body}
    </div>
  );
}
