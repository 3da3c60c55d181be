import { ServerClock } from "./clock.js";
import { Connection } from "./connection.js";
import { type Method, send } from "./http.js";
import { Refusal } from "./refusal.js";
import { Routes } from "./routes.js";
import type { Game, NewPlayer, Player, Race } from "./types.js";
import { follow, playMove } from "./watch.js";

export interface Options {
  token?: string | null;
  /** Called, once at a time, before a call that needs a player while there is no token. */
  onNeedPlayer?(): Promise<unknown>;
  /** The server does not know this token. An outage never gets here. */
  onUnknownToken?(token: string): void;
}

/** One service, as one player or as nobody. */
export class Client extends Routes {
  readonly clock = new ServerClock();
  readonly connection: Connection;
  private readonly api: string;
  private currentToken: string | null;
  private enrolling?: Promise<unknown>;

  /** `url` is where the service's pages are, such as `https://example.org/pyramid`. */
  constructor(
    url: string,
    private readonly options: Options = {},
  ) {
    super(
      (...request) => this.call(...request),
      (...request) => this.callAsPlayer(...request),
    );
    this.api = `${url.trim().replace(/\/+$/, "")}/api/v1`;
    this.currentToken = options.token ?? null;
    this.connection = new Connection(`${this.api.replace(/^http/i, "ws")}/ws`, this, (token) =>
      options.onUnknownToken?.(token),
    );
  }

  get token(): string | null {
    return this.currentToken;
  }

  set token(token: string | null) {
    this.currentToken = token;
    this.connection.tokenChanged();
  }

  /** Makes a guest, and acts as them from now on. Keep `token`: it is their only proof. */
  async signUp(form: NewPlayer = {}): Promise<Player> {
    const { player, token } = await this.players.create(form);
    this.token = token;
    return player;
  }

  /** Plays a move on this very snapshot, over the socket. It is made once, through any cut. */
  play(game: Game, move: string): Promise<Game> {
    return playMove(this.connection, game, move);
  }

  /** The race as it is, and again after each change, until it is over. */
  followRace(code: string): AsyncGenerator<Race> {
    const isIt = (race: Race) => race.code === code.trim().toUpperCase();
    return follow(
      this.connection,
      { race_code: code },
      (message) => message.type === "race" && isIt(message.race) && message.race,
      ({ status }) => status === "finished" || status === "cancelled",
    );
  }

  /** One of your games as it is, and again after each change, until it has ended. */
  followGame(id: string): AsyncGenerator<Game> {
    return follow(
      this.connection,
      { game_id: id },
      (message) => message.type === "game" && message.game.id === id && message.game,
      ({ end_reason }) => end_reason !== null,
    );
  }

  /** Closes the socket, so that a Node program can end. */
  close(): void {
    this.connection.close();
  }

  private async call<T>(method: Method, path: string, body?: object): Promise<T> {
    const bearer = this.token;
    try {
      return await send<T>(this.clock, bearer, method, this.api + path, body);
    } catch (error) {
      if (bearer && error instanceof Refusal && error.code === "unauthorized")
        this.options.onUnknownToken?.(bearer);
      throw error;
    }
  }

  private async callAsPlayer<T>(method: Method, path: string, body?: object): Promise<T> {
    if (!this.token) {
      this.enrolling ??= this.options.onNeedPlayer?.().finally(() => {
        this.enrolling = undefined;
      });
      await this.enrolling;
    }
    return this.call<T>(method, path, body);
  }
}
