/** The REST routes that this client uses. */
import { request, requestAsGuest, send } from "./http";
import type * as Wire from "./types";

export interface BoardQuery {
  board: string;
  period?: string;
  players?: string;
  date?: string | null;
  seed?: string | null;
  around?: "me";
  limit?: number;
  cursor?: string | null;
}

type RaceAction = "join" | "leave" | "start" | "close" | "rematch" | "next" | "decline";

function query(fields: object): string {
  const given = Object.entries(fields).filter(([, value]) => value != null);
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

const game = (id: string) => `/games/${encodeURIComponent(id)}`;
const race = (code: string) => `/races/${encodeURIComponent(code)}`;

export const me = {
  get: () => request<Wire.Player>("GET", "/me"),
  ownerOf: (token: string) => send<Wire.Player>(token, "GET", "/me"),
  rename: (name: string) => requestAsGuest<Wire.Player>("PATCH", "/me", { name }),
  delete: () => request<null>("DELETE", "/me"),
  stats: () => request<Wire.Stats>("GET", "/me/stats"),
  games: (filter: { passes?: Wire.Passes; limit?: number; cursor?: string | null }) =>
    request<Wire.GamePage>("GET", `/me/games${query(filter)}`),
  races: (filter: { status?: Wire.Race["status"]; limit?: number; cursor?: string | null }) =>
    request<Wire.RacePage>("GET", `/me/races${query(filter)}`),
  takeInvitesFrom: (invites: Wire.Player["invites"]) =>
    requestAsGuest<Wire.Player>("PATCH", "/me", { invites }),
  invitations: () => request<Wire.Invitations>("GET", "/me/invitations"),
  events: (after: string) => request<Wire.EventPage>("GET", `/me/events${query({ after })}`),
  friends: (filter: { online?: boolean; limit: number }) =>
    request<Wire.FriendPage>("GET", `/me/friends${query(filter)}`),
  blocks: (cursor?: string) => request<Wire.PlayerPage>("GET", `/me/blocks${query({ cursor })}`),
  block: (id: string) => request<null>("PUT", `/me/blocks/${id}`),
  unblock: (id: string) => request<null>("DELETE", `/me/blocks/${id}`),
  export: () => request<Wire.Export>("GET", "/me/export"),
  tokens: () => request<Wire.TokenPage>("GET", "/me/tokens?limit=200"),
  issueToken: (label: string) => requestAsGuest<Wire.IssuedToken>("POST", "/me/tokens", { label }),
  revokeToken: (id: string) => request<null>("DELETE", `/me/tokens/${encodeURIComponent(id)}`),
};

export const games = {
  create: (wish: Wire.NewGame) => requestAsGuest<Wire.Game>("POST", "/games", wish),
  get: (id: string) => request<Wire.Game>("GET", game(id)),
  move: (id: string, move: Wire.NewMove) => request<Wire.Game>("POST", `${game(id)}/moves`, move),
  resign: (id: string) => request<Wire.Game>("POST", `${game(id)}/resign`),
  hint: (id: string) => request<Wire.Hint>("POST", `${game(id)}/hint`),
  replay: (id: string) => request<Wire.Replay>("GET", `${game(id)}/replay`),
  review: (id: string) => request<Wire.Review>("GET", `${game(id)}/review`),
  analysis: (id: string) => request<Wire.Analysis>("GET", `${game(id)}/analysis`),
};

export const races = {
  create: (wish: Wire.NewRace) => requestAsGuest<Wire.Race>("POST", "/races", wish),
  quick: (wish: Wire.NewQuickRace) => requestAsGuest<Wire.Race>("POST", "/races/quick", wish),
  get: (code: string) => request<Wire.Race>("GET", race(code)),
  listed: (cursor?: string) =>
    request<Wire.RacePage>("GET", `/races${query({ limit: 8, cursor })}`),
  act: (code: string, action: RaceAction) =>
    requestAsGuest<Wire.Race>("POST", `${race(code)}/${action}`),
  ready: (code: string, ready: boolean) =>
    request<Wire.Race>("POST", `${race(code)}/ready`, { ready }),
  change: (code: string, change: Wire.RaceChange) =>
    request<Wire.Race>("PATCH", race(code), change),
  remove: (code: string, id: string) => request<null>("DELETE", `${race(code)}/players/${id}`),
  liftBar: (code: string, id: string) => request<null>("DELETE", `${race(code)}/bars/${id}`),
  invite: (code: string, player_id: string) =>
    request<Wire.Race>("POST", `${race(code)}/invite`, { player_id }),
  tables: (code: string) => request<Wire.Tables>("GET", `${race(code)}/tables`),
};

export const series = {
  get: (code: string) => request<Wire.Series>("GET", `/series/${code}`),
  close: (code: string) => request<Wire.Series>("POST", `/series/${code}/close`),
};

export const botsOnline = () => request<Wire.PlayerPage>("GET", "/bots?limit=8");

export const activity = () => request<Wire.Activity>("GET", "/activity");

export const daily = (passes: Wire.Passes, date?: string | null) =>
  request<Wire.Daily>("GET", `/daily/${passes}${query({ date })}`);

export const leaderboard = (passes: Wire.Passes, filter: BoardQuery) =>
  request<Wire.Leaderboard>("GET", `/leaderboards/${passes}${query(filter)}`);
