/** The operators' routes. A class of its own, so that a bundle for players leaves it out. */
import { ServerClock } from "./clock.js";
import { type Method, send } from "./http.js";
import type * as Wire from "./types.js";

const segment = encodeURIComponent;

/** A client for an operator, whose token comes from the link that `operators grant` prints. */
export class AdminClient {
  private readonly api: string;
  private readonly clock = new ServerClock();

  /** `url` is the service's base URL, such as `https://example.org/pyramid`. */
  constructor(
    url: string,
    public token: string | null = null,
  ) {
    this.api = `${url.trim().replace(/\/+$/, "")}/api/v1`;
  }

  /** Uses up the link, and takes its token. Save `token` to come back. */
  readonly signIn = async (link: string): Promise<Wire.OperatorGrant> => {
    const signedIn = await this.call<Wire.OperatorSignIn>("POST", "/operator-links/use", { link });
    this.token = signedIn.token;
    return signedIn.operator;
  };

  readonly signOut = () => this.call<null>("DELETE", "/admin/me");
  readonly me = () => this.get<Wire.OperatorGrant>("me");
  readonly status = () => this.get<Wire.ServiceStatus>("status");
  readonly reports = (resolvedToo = false) =>
    this.get<Wire.FiledReports>(`reports?resolved_too=${resolvedToo}`);
  readonly suspects = () => this.get<Wire.Suspects>("suspects");
  readonly game = (id: string) => this.get<Wire.GameDetails>(`games/${segment(id)}`);
  readonly findPlayers = (name = "") =>
    this.get<Wire.FoundPlayers>(`players?${new URLSearchParams({ name })}`);
  readonly player = (id: string) => this.get<Wire.PlayerDetails>(`players/${segment(id)}`);
  readonly findClubs = (name = "") =>
    this.get<Wire.FoundClubs>(`clubs?${new URLSearchParams({ name })}`);
  readonly club = (id: string) => this.get<Wire.InspectedClub>(`clubs/${segment(id)}`);
  readonly actions = () => this.get<Wire.OperatorActions>("actions");
  readonly act = (form: Wire.NewOperatorAction) =>
    this.call<Wire.OperatorAction>("POST", "/admin/actions", form);
  readonly undo = (number: number, note?: string) =>
    this.call<Wire.OperatorAction>("POST", `/admin/actions/${segment(number)}/undo`, { note });

  private get<T>(path: string): Promise<T> {
    return this.call("GET", `/admin/${path}`);
  }

  private call<T>(method: Method, path: string, body?: object): Promise<T> {
    return send<T>(this.clock, this.token, method, this.api + path, body);
  }
}
