// What a Colyseus race shows to everyone in its room.
import { schema, t } from "@colyseus/schema";

export const Progress = schema(
  {
    id: t.string(),
    status: t.string(),
    cleared: t.uint8(),
    moves: t.uint16(),
    elapsedMs: t.uint32(),
    rank: t.uint8(),
  },
  "Progress",
);

export const RaceState = schema({ status: t.string(), racers: t.map(Progress) }, "RaceState");
