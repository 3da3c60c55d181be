import { ServerClock } from "./clock.js";
import { Connection } from "./connection.js";
import { send } from "./http.js";
import type { CreateOptions } from "./idempotency.js";
import { Refusal } from "./refusal.js";
import { type Request, Routes } from "./routes.js";
import type { Game, NewGame, NewPlayer, Player, Race } from "./types.js";
import { follow, playMove } from "./watch.js";

export interface Options {
  token?: string | null;
  /**
   * Called before a request that needs a player, if there is no token. Never runs twice at once.
   */
  onNeedPlayer?(): Promise<unknown>;
  /** Called when the server rejects the token. Never called because of an outage. */
  onUnknownToken?(token: string): void;
}

/** A client for one service, anonymous until it has a token. */
export class Client extends Routes {
  readonly clock = new ServerClock();
  readonly connection: Connection;
  /** The service's base URL, without a trailing slash. */
  readonly url: string;
  private readonly api: string;
  private currentToken: string | null;
  private signingUp?: Promise<unknown>;

  /** `url` is the service's base URL, such as `https://example.org/pyramid`. */
  constructor(
    url: string,
    private readonly options: Options = {},
  ) {
    super(
      (...request) => this.call(...request),
      (...request) => this.callAsPlayer(...request),
    );
    this.url = url.trim().replace(/\/+$/, "");
    this.api = `${this.url}/api/v1`;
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

  /** Creates a guest player and uses their token. Save `token` to come back as that player. */
  async signUp(form: NewPlayer = {}, options?: CreateOptions): Promise<Player> {
    const { player, token } = await this.players.create(form, options);
    this.token = token;
    return player;
  }

  /** Plays a move on the given snapshot. The move is applied once, even across reconnects. */
  play(game: Game, move: string): Promise<Game> {
    return playMove(this.connection, game, move);
  }

  /** Yields the race now and after each change, until it is over. */
  followRace(code: string): AsyncGenerator<Race> {
    const isFollowed = (race: Race) => race.code === code.trim().toUpperCase();
    return follow(
      this.connection,
      { race_code: code },
      (message) => message.type === "race" && isFollowed(message.race) && message.race,
      ({ status }) => status === "finished" || status === "cancelled",
    );
  }

  /** Yields one of your games now and after each change, until it has ended. */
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

  /** Deals over the socket if that is open, and otherwise over REST. */
  protected override async deal(form: NewGame, options?: CreateOptions): Promise<Game> {
    // A hard deal can take seconds to find, and would hold up every reply behind it.
    // Only REST takes an idempotency key.
    const useSocket = this.token && form.difficulty !== "hard" && !options?.idempotencyKey;
    const reply = useSocket ? await this.connection.ask({ ...form, type: "deal" }) : null;
    if (reply?.type === "error") throw new Refusal(reply.error);
    return reply?.type === "game" ? reply.game : super.deal(form, options);
  }

  private async call<T>(...[method, path, body, key]: Parameters<Request>): Promise<T> {
    const token = this.token;
    try {
      return await send<T>(this.clock, token, method, this.api + path, body, key);
    } catch (error) {
      if (token && error instanceof Refusal && error.code === "unauthorized")
        this.options.onUnknownToken?.(token);
      throw error;
    }
  }

  private async callAsPlayer<T>(...request: Parameters<Request>): Promise<T> {
    if (!this.token) {
      this.signingUp ??= this.options.onNeedPlayer?.().finally(() => {
        this.signingUp = undefined;
      });
      await this.signingUp;
    }
    return this.call<T>(...request);
  }
}
