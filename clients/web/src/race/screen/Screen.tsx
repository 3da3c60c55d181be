/** A race for an audience: across a room, or over a stream. */

import type { Race } from "pyramid-solitaire-client";
import { at, linkTo } from "../../browser/address";
import { counted, quoted } from "../../ui/format";
import { QrCode } from "../../ui/QrCode";
import { useTitle } from "../../ui/useTitle";
import { Countdown } from "../Countdown";
import { Awaited, TimeLeft } from "../Grandstand";
import { HostBar } from "../host/HostBar";
import { linkOf } from "../Invitation";
import { Lanes } from "../Lanes";
import { NextRound } from "../NextRound";
import { Placings } from "../Placings";
import { RacePodium, SeriesPodium } from "../Podium";
import { takesPlayers } from "../racers";
import { hasScore, Standings } from "../Score";
import { Seats } from "../Seats";
import { StartControls, startsItself } from "../StartControls";
import { Tables } from "../Tables";
import type { Evening } from "../useEvening";
import { finalHeadline, headlineOf, isFinal, roundOf, termsOf } from "../words";
import "./screen.css";

const LANES_IN_A_COLUMN = 16;
const LEADERS = 8;

/** The room sees the race, and not the seat of whoever put it on the screen. */
const asSeenByAll = (race: Race): Race => ({ ...race, me: null });

function Main({ evening }: { evening: Evening }) {
  const { series } = evening;
  const race = asSeenByAll(evening.race);
  if (isFinal(race, series)) {
    return (
      <>
        <h2>{finalHeadline(series, null)}</h2>
        <SeriesPodium race={race} series={series} />
        <Standings race={race} series={series} viewerId={null} />
      </>
    );
  }
  if (race.status === "finished") {
    return (
      <>
        <h2>{headlineOf(race)}</h2>
        <RacePodium race={race} />
        <Placings race={race} />
      </>
    );
  }
  if (race.status === "lobby" || race.start === "anytime") {
    return (
      <>
        <h2>{race.players.length ? counted(race.players.length, "racer") : "Scan to join"}</h2>
        {!evening.hosting && <p>{startsItself(race)}</p>}
        {race.start === "anytime" ? <Placings race={race} /> : <Seats race={race} />}
      </>
    );
  }
  if (race.status === "countdown") return <Countdown startsAt={race.starts_at ?? ""} />;
  const columns = Math.min(3, Math.ceil(race.players.length / LANES_IN_A_COLUMN));
  return (
    <>
      <div class="spread">
        <h2>Live standings</h2>
        <TimeLeft race={race} />
      </div>
      <Awaited race={race} />
      {race.open_tables && <Tables race={race} most={3} />}
      <div class="field-of-lanes">
        <Lanes race={race} columns={race.open_tables && race.players.length > 4 ? 3 : columns} />
      </div>
    </>
  );
}

export function Screen({ evening }: { evening: Evening }) {
  const { series, hosting } = evening;
  const race = asSeenByAll(evening.race);
  const title = race.title ?? "Pyramid race";
  useTitle(title);
  return (
    <div class="screen">
      <div class="screen-title">
        <h1>
          <bdi>{title}</bdi>
        </h1>
        <p>{termsOf(race)}</p>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: with many racers it scrolls. */}
      <section class="panel screen-main" aria-label="The race" tabIndex={0}>
        <Main evening={evening} />
      </section>
      <div class="screen-side">
        <section class="panel screen-join" aria-label="How to join">
          <QrCode text={linkOf(race)} label="QR code of the link" />
          <p>
            {race.locked ? "Locked. Watch at" : "Join at"}{" "}
            <b>{linkTo("/race").replace(/^https?:\/\//, "")}</b>
            <b class="race-code" translate={false}>
              {race.series.code}
            </b>
          </p>
        </section>
        {!isFinal(race, series) && hasScore(race, evening.series) && (
          <section class="panel" aria-label="Score">
            <h2>Score</h2>
            <Standings race={race} series={evening.series} viewerId={null} most={LEADERS} />
          </section>
        )}
      </div>
      <div class="screen-tools">
        {hosting && takesPlayers(race) && <StartControls evening={evening} />}
        {hosting && race.status === "finished" && <NextRound evening={evening} />}
        <HostBar evening={evening} onScreen />
        <a class="button small" href={at(`/race/${race.series.code}/overlay`)}>
          Stream overlay
        </a>
        <a class="button small" href={at(`/race/${race.series.code}`)}>
          Exit
        </a>
      </div>
    </div>
  );
}

/** The leaders on a transparent page, for a streaming program's browser source. */
export function Overlay({ evening }: { evening: Evening }) {
  const { series } = evening;
  const race = asSeenByAll(evening.race);
  const leaders = { ...race, players: race.players.slice(0, LEADERS) };
  const live = race.status === "running";
  useTitle("Stream overlay");
  let body = <Lanes race={leaders} />;
  if (race.status === "lobby") body = <Seats race={leaders} />;
  if (race.status === "countdown") body = <Countdown startsAt={race.starts_at ?? ""} />;
  else if (!live && hasScore(race, series))
    body = <Standings race={race} series={series} viewerId={null} most={LEADERS} />;
  return (
    <div class="overlay panel">
      <div class="spread">
        <h1>
          <bdi>{race.title ?? "Pyramid race"}</bdi>
        </h1>
        {live && race.start === "together" && <TimeLeft race={race} />}
      </div>
      <p class="soft">
        {race.status === "cancelled"
          ? "Called off"
          : [
              isFinal(race, series) ? "Final score" : roundOf(race),
              `Code ${quoted(race.series.code)}`,
            ]
              .filter(Boolean)
              .join(" · ")}
      </p>
      {body}
    </div>
  );
}
