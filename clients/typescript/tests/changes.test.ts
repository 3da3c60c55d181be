import { expect, test } from "vitest";
import asyncapi from "../../../docs/asyncapi.json" with { type: "json" };
import { RaceCache, type RaceChanges } from "../src/changes.js";
import type { ServerMessage } from "../src/types.js";

const { race, race_changes } = asyncapi.components.messages;
const whole = race.examples[0]?.payload as ServerMessage & { type: "race" };
const changes = race_changes.examples[0]?.payload as RaceChanges;
const watch = { type: "watch", race_code: whole.race.code } as const;

test("changes come out as a whole race, with its ranks and the viewer's own seat", () => {
  const races = new RaceCache();
  races.expandIncoming(whole);
  const [first, second] = whole.race.players;
  const me = { ...first, rank: 2 };
  expect(races.expandIncoming(changes)).toMatchObject({
    race: { version: 42, me, players: [{ ...second, rank: 1, cleared: 13, moves: 18 }, me] },
  });
  races.prepareOutgoing({ ...watch, type: "unwatch" });
  expect(races.expandIncoming(changes)).toBeNull();
});
