// Races on an open loop. Every wait is counted from when the move was due, not from when it was
// sent, so a stall is charged to all the moves that it held up.
import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { prepareAskers } from "./askers.js";
import { mark, percentiles, plan, times } from "./harness.js";
import { SEATS } from "./racer.js";

const { Table } = await import(plan.colyseus ? "./colyseus-table.js" : "./table.js");

const PATIENCE_MS = 60_000;
const windows = [];
let stopped = false;
let finished = 0;

/** From 0 to 1, and the same in every run. */
const chance = (name) => hash("sha256", name, "buffer").readUInt32BE() / 2 ** 32;
const tallyAt = (time) => windows.find(({ from, to }) => from <= time && time < to)?.tally;

function count(what) {
  const tally = tallyAt(performance.now());
  if (tally) tally[what] += 1;
}

function newTally() {
  const counts = { sent: 0, finished: 0, lobbies_refused: 0, advised: 0, refused: 0 };
  return { ...counts, acknowledgements: [], sightings: [], lateness: [] };
}

async function until(condition, what) {
  const deadline = performance.now() + PATIENCE_MS;
  while (!condition()) {
    assert(performance.now() < deadline, `Gave up waiting until ${what}`);
    await sleep(50);
  }
}

/** Puts each race at a different stage, so that endings and new lobbies are part of the load. */
async function playAhead(table, index) {
  await until(() => table.racers.every((racer) => racer.canMove), "the cards were dealt");
  const moves = Math.floor(plan.head_start * chance(`table ${index}`));
  await Promise.all(
    table.racers.map(async (racer) => {
      while (racer.canMove && racer.game.moves < moves) await racer.move();
    }),
  );
}

async function keepRacing(table) {
  for (;;) {
    await table.finished;
    count("finished");
    finished += 1;
    await table.leaveRace();
    await table.startRace(() => count("lobbies_refused"));
  }
}

async function keepMoving(racer, firstDue) {
  for (let due = firstDue; ; due += plan.pace_ms) {
    const early = due - performance.now();
    if (early > 0) await sleep(early);
    const [now, tally] = [performance.now(), tallyAt(due)];
    if (stopped && !tally) return;
    if (early > 0) tally?.lateness.push(now - due);
    if (!racer.canMove) continue;
    racer.lastMove = racer.move(Math.min(due, now), tally); // A timer can fire a little early.
    await racer.lastMove;
  }
}

async function measure(name, tally) {
  await sleep(1000 * plan.warm_up_s);
  const from = performance.now();
  windows.push({ from, to: from + 1000 * plan.seconds, tally });
  mark(`${name} begin`);
  await sleep(1000 * plan.seconds);
  mark(`${name} end`);
}

export async function run() {
  const ask = plan.saturate && (await prepareAskers());
  const tables = await times(plan.players / SEATS, Table.seat);
  await times(tables.length, (index) => tables[index].startRace(() => {}));
  await times(tables.length, (index) => playAhead(tables[index], index), 25);
  for (const table of tables) keepRacing(table);
  const began = performance.now();
  const racers = tables.flatMap((table) => table.racers);
  const moving = racers.map((racer, index) =>
    keepMoving(racer, began + plan.pace_ms * chance(`racer ${index}`)),
  );
  await sleep(1000 * plan.warm_up_s);

  const tallies = { calm: newTally() };
  await measure("calm", tallies.calm);
  if (ask) {
    tallies.busy = newTally();
    let busy = true;
    const asking = ask(tallies.busy, () => busy);
    await measure("busy", tallies.busy);
    busy = false;
    await asking;
  }
  stopped = true;
  await Promise.all(moving);
  for (const tally of Object.values(tallies)) {
    const allSeen = () => tally.sightings.length === (SEATS - 1) * tally.sent;
    await until(allSeen, "every rival had seen every move");
    for (const name of ["acknowledgements", "sightings", "lateness"]) {
      tally[name] = percentiles(tally[name]);
    }
  }
  const isEnding = (table) => table.racers.every((racer) => racer.hasEnded);
  await until(() => !tables.some(isEnding), "the last races had their results");
  const acknowledged = racers.reduce((sum, racer) => sum + racer.acknowledged, 0);
  return { ...tallies, told: [acknowledged, finished] };
}
