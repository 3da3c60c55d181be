/** Every REST route, by resource. */
import type { Method } from "./http.js";
import type * as Wire from "./types.js";

export type Request = <T>(method: Method, path: string, body?: object) => Promise<T>;

/** A route's query. Null and undefined leave a field out, so a page's `next` can be passed on. */
type Query<Data extends { query?: object }> = {
  [Name in Exclude<keyof NonNullable<Data["query"]>, "download">]?:
    | NonNullable<Data["query"]>[Name]
    | null;
};
export type BoardQuery = Query<Wire.GetLeaderboardData>;
export type RaceAction = "join" | "leave" | "start" | "close" | "rematch" | "next" | "decline";

/** Keeps anyone's text within one part of a path. */
const part = encodeURIComponent;

export class Routes {
  constructor(
    private readonly request: Request,
    /** For the routes that someone may call before they are a player. */
    private readonly requestAsPlayer: Request,
  ) {}

  private get<T>(path: string, query: object = {}): Promise<T> {
    const given = Object.entries(query).filter(([, value]) => value != null);
    return this.request("GET", given.length ? `${path}?${new URLSearchParams(given)}` : path);
  }

  private csv(path: string, query?: object): Promise<Blob> {
    return this.get(path, { ...query, download: "csv" });
  }

  readonly players = {
    profile: (id: string) => this.get<Wire.Profile>(`/players/${part(id)}`),
    report: (form: Wire.NewReport) => this.requestAsPlayer<Wire.Report>("POST", "/reports", form),
    create: (form: Wire.NewPlayer = {}) =>
      this.request<Wire.Registration>("POST", "/players", form),
    botsOnline: (query?: Query<Wire.ListBotsData>) => this.get<Wire.PlayerPage>("/bots", query),
  };

  readonly me = {
    get: () => this.get<Wire.Player>("/me"),
    update: (change: Wire.PlayerChange) =>
      this.requestAsPlayer<Wire.Player>("PATCH", "/me", change),
    delete: () => this.request<null>("DELETE", "/me"),
    stats: () => this.get<Wire.Stats>("/me/stats"),
    export: () => this.get<Wire.Export>("/me/export"),
    games: (query?: Query<Wire.ListGamesData>) => this.get<Wire.GamePage>("/me/games", query),
    gamesCsv: (query?: Query<Wire.ListGamesData>) => this.csv("/me/games", query),
    dailies: (query?: Query<Wire.ListDailiesData>) => this.get<Wire.Calendar>("/me/dailies", query),
    clubs: (query?: Query<Wire.ListClubsData>) => this.get<Wire.ClubPage>("/me/clubs", query),
    races: (query?: Query<Wire.ListRacesData>) => this.get<Wire.RacePage>("/me/races", query),
    events: (query?: Query<Wire.ListEventsData>) => this.get<Wire.EventPage>("/me/events", query),
    invitations: () => this.get<Wire.Invitations>("/me/invitations"),
    friends: (query?: Query<Wire.ListFriendsData>) =>
      this.get<Wire.FriendPage>("/me/friends", query),
    blocks: (query?: Query<Wire.ListBlocksData>) => this.get<Wire.PlayerPage>("/me/blocks", query),
    block: (id: string) => this.request<null>("PUT", `/me/blocks/${part(id)}`),
    unblock: (id: string) => this.request<null>("DELETE", `/me/blocks/${part(id)}`),
  };

  readonly tokens = {
    list: (query?: Query<Wire.ListTokensData>) => this.get<Wire.TokenPage>("/me/tokens", query),
    create: (form: Wire.NewToken = {}) =>
      this.requestAsPlayer<Wire.IssuedToken>("POST", "/me/tokens", form),
    revoke: (id: string) => this.request<null>("DELETE", `/me/tokens/${part(id)}`),
    createLink: () => this.requestAsPlayer<Wire.DeviceLink>("POST", "/me/device-links"),
    checkLink: (link: string) => this.request<Wire.Player>("POST", "/device-links/check", { link }),
    useLink: (form: Wire.DeviceLinkUse) =>
      this.request<Wire.Registration>("POST", "/device-links/use", form),
  };

  readonly games = {
    create: (form: Wire.NewGame = {}) => this.requestAsPlayer<Wire.Game>("POST", "/games", form),
    import: (form: Wire.GameImport) =>
      this.requestAsPlayer<Wire.Game>("POST", "/games/imports", form),
    get: (id: string) => this.get<Wire.Game>(`/games/${part(id)}`),
    move: (id: string, form: Wire.NewMove) =>
      this.request<Wire.Game>("POST", `/games/${part(id)}/moves`, form),
    resign: (id: string) => this.request<Wire.Game>("POST", `/games/${part(id)}/resign`),
    hint: (id: string) => this.request<Wire.Hint>("POST", `/games/${part(id)}/hint`),
    replay: (id: string) => this.get<Wire.Replay>(`/games/${part(id)}/replay`),
    review: (id: string) => this.get<Wire.Review>(`/games/${part(id)}/review`),
    analysis: (id: string) => this.get<Wire.Analysis>(`/games/${part(id)}/analysis`),
  };

  readonly deals = {
    get: (seed: string, query?: Query<Wire.GetDealData>) =>
      this.get<Wire.Deal>(`/deals/${part(seed)}`, query),
    fair: (query?: Query<Wire.GetFairDealsData>) => this.get<Wire.FairDeals>("/fair-deals", query),
    daily: (passes: Wire.Passes, query?: Query<Wire.GetDailyData>) =>
      this.get<Wire.Daily>(`/daily/${part(passes)}`, query),
  };

  readonly races = {
    create: (form: Wire.NewRace = {}) => this.requestAsPlayer<Wire.Race>("POST", "/races", form),
    quick: (form: Wire.NewQuickRace = {}) =>
      this.requestAsPlayer<Wire.Race>("POST", "/races/quick", form),
    get: (code: string) => this.get<Wire.Race>(`/races/${part(code)}`),
    csv: (code: string) => this.csv(`/races/${part(code)}`),
    listed: (query?: Query<Wire.ListListedRacesData>) => this.get<Wire.RacePage>("/races", query),
    activity: () => this.get<Wire.Activity>("/activity"),
    act: (code: string, action: RaceAction) =>
      this.requestAsPlayer<Wire.Race>("POST", `/races/${part(code)}/${action}`),
    ready: (code: string, ready = true) =>
      this.request<Wire.Race>("POST", `/races/${part(code)}/ready`, { ready }),
    change: (code: string, change: Wire.RaceChange) =>
      this.request<Wire.Race>("PATCH", `/races/${part(code)}`, change),
    remove: (code: string, id: string) =>
      this.request<null>("DELETE", `/races/${part(code)}/players/${part(id)}`),
    liftBar: (code: string, id: string) =>
      this.request<null>("DELETE", `/races/${part(code)}/bars/${part(id)}`),
    invite: (code: string, player_id: string) =>
      this.request<Wire.Race>("POST", `/races/${part(code)}/invite`, { player_id }),
    tables: (code: string) => this.get<Wire.Tables>(`/races/${part(code)}/tables`),
  };

  readonly series = {
    get: (code: string) => this.get<Wire.Series>(`/series/${part(code)}`),
    csv: (code: string) => this.csv(`/series/${part(code)}`),
    close: (code: string) => this.request<Wire.Series>("POST", `/series/${part(code)}/close`),
  };

  readonly leaderboards = {
    get: (passes: Wire.Passes, query?: BoardQuery) =>
      this.get<Wire.Leaderboard>(`/leaderboards/${part(passes)}`, query),
    csv: (passes: Wire.Passes, query?: BoardQuery) =>
      this.csv(`/leaderboards/${part(passes)}`, query),
  };

  readonly clubs = {
    create: (name: string) => this.requestAsPlayer<Wire.Club>("POST", "/clubs", { name }),
    invitation: (invite: string) =>
      this.get<Wire.ClubInvitation>(`/club-invitations/${part(invite)}`),
    join: (invite: string) => this.requestAsPlayer<Wire.Club>("POST", "/clubs/join", { invite }),
    get: (id: string) => this.get<Wire.Club>(`/clubs/${part(id)}`),
    rename: (id: string, name: string) =>
      this.request<Wire.Club>("PATCH", `/clubs/${part(id)}`, { name }),
    close: (id: string) => this.request<null>("DELETE", `/clubs/${part(id)}`),
    replaceInvite: (id: string) => this.request<Wire.Club>("POST", `/clubs/${part(id)}/invite`),
    members: (id: string, query?: Query<Wire.ListMembersData>) =>
      this.get<Wire.MemberPage>(`/clubs/${part(id)}/members`, query),
    setRole: (id: string, playerId: string, role: Wire.Member["role"]) =>
      this.request<Wire.Member>("PATCH", `/clubs/${part(id)}/members/${part(playerId)}`, { role }),
    /** With your own id, this is leaving. */
    remove: (id: string, playerId: string) =>
      this.request<null>("DELETE", `/clubs/${part(id)}/members/${part(playerId)}`),
    bars: (id: string, query?: Query<Wire.ListClubBarsData>) =>
      this.get<Wire.PlayerPage>(`/clubs/${part(id)}/bars`, query),
    liftBar: (id: string, playerId: string) =>
      this.request<null>("DELETE", `/clubs/${part(id)}/bars/${part(playerId)}`),
    races: (id: string, query?: Query<Wire.ListClubRacesData>) =>
      this.get<Wire.RacePage>(`/clubs/${part(id)}/races`, query),
  };

  readonly pictures = {
    race: (code: string) => this.get<Blob>(`/pictures/races/${part(code)}`),
    game: (id: string) => this.get<Blob>(`/pictures/games/${part(id)}`),
    deal: (seed: string) => this.get<Blob>(`/pictures/deals/${part(seed)}`),
  };
}
