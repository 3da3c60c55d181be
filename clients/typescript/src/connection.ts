import ReconnectingSocket from "partysocket/ws";
import { RaceCache, type RaceChanges } from "./changes.js";
import type { RestClient } from "./poll-reads.js";
import { Polling } from "./polling.js";
import { type Moved, ShortMoves } from "./short-moves.js";
import type { ClientMessage, ServerMessage } from "./types.js";

export interface Listener {
  /** Called when the socket connects or polling starts. Watches must then be sent again. */
  opened(): void;
  pushed(message: ServerMessage): void;
}

export interface Transport {
  listen(listener: Listener): () => void;
  /** Drops the message while disconnected. `onReply` is never called if the connection drops. */
  send(message: ClientMessage, onReply?: (reply: ServerMessage) => void): void;
}

/** A message that has had no reply yet. */
interface Pending {
  message: ClientMessage;
  sentAt: number;
  onReply?(reply: ServerMessage): void;
  onDrop?(): void;
}

type Frame = (ServerMessage | RaceChanges | Moved) & { reply_to?: number };

const BAD_TOKEN_CLOSE_CODE = 4401;
/** Long enough for clients to reconnect to a restarted worker before they flood it with polls. */
const POLLING_DELAY_MS = 2000;
const TICK_MS = 2000;
/** A phone that changes networks gets no close frame, so a dead socket is detected by silence. */
const TICKS_UNTIL_PING = 3;
const TICKS_UNTIL_DEAD = 7;
/** The server may be down when a move or a ping has had no reply for this long. */
const OVERDUE_MS = 2000;
/** The server closes the socket on a larger frame, and would again on every resend. */
const MAX_FRAME_BYTES = 16 * 1024;
const TOO_LARGE = { code: "too_large", status: 413, detail: "A message has at most 16 KiB" };
const utf8 = new TextEncoder();

/** A client's WebSocket, opened by its first listener. Polls over REST while disconnected. */
export class Connection implements Transport {
  /** Called with true when the server stops answering, and with false when it answers. */
  onDown?: (down: boolean) => void;
  private down = false;
  private overdueTimer?: ReturnType<typeof setTimeout>;
  private closing = new AbortController();
  private socket?: ReconnectingSocket;
  private welcomed = false;
  private everWelcomed = false;
  private polling?: Polling;
  private pollingTimer?: ReturnType<typeof setTimeout>;
  private helloToken: string | null = null;
  private silentTicks = 0;
  private raceCache = new RaceCache();
  private shortMoves = new ShortMoves();
  private lastId = 0;
  private readonly listeners = new Set<Listener>();
  private readonly pending = new Map<number, Pending>();

  constructor(
    private readonly url: string,
    private readonly client: RestClient & { readonly token: string | null },
    private readonly onUnknownToken: (token: string) => void,
  ) {}

  listen(listener: Listener): () => void {
    this.socket ??= this.connect();
    this.listeners.add(listener);
    if (this.welcomed || this.polling) listener.opened();
    return () => this.listeners.delete(listener);
  }

  send(message: ClientMessage, onReply?: (reply: ServerMessage) => void): void {
    if (message.type === "move")
      this.overdueTimer ??= setTimeout(() => this.reportDown(true), OVERDUE_MS);
    if (!this.welcomed) this.polling?.send(message, onReply);
    else this.write(message.type === "move" ? this.shortMoves.shorten(message) : message, onReply);
  }

  /** Sends a message only if the socket is up, as the current player. Null if no reply comes. */
  async ask(message: ClientMessage): Promise<ServerMessage | null> {
    if (!this.welcomed || this.down || this.helloToken !== this.client.token) return null;
    return new Promise((resolve) => {
      const giveUp = () => resolve(null);
      // A ping goes first, to tell a slow reply from a socket that has died in silence.
      const overdue = setTimeout(giveUp, OVERDUE_MS);
      const stopTimer = () => clearTimeout(overdue);
      this.write({ type: "ping" }, stopTimer, stopTimer);
      this.write(message, resolve, giveUp);
    });
  }

  tokenChanged(): void {
    const { socket } = this;
    if (socket && socket.readyState === socket.OPEN && this.client.token !== this.helloToken)
      socket.reconnect();
  }

  /** Closes the socket and removes all listeners. The next `listen` reopens it. */
  close(): void {
    this.closing.abort();
    this.closing = new AbortController();
    this.listeners.clear();
    this.dropPending();
    this.polling?.stop();
    clearTimeout(this.pollingTimer);
    clearTimeout(this.overdueTimer);
    this.socket = this.polling = this.overdueTimer = undefined;
    this.welcomed = false;
  }

  private dropPending(): void {
    for (const { onDrop } of this.pending.values()) onDrop?.();
    this.pending.clear();
  }

  private reportDown(down: boolean): void {
    this.down = down;
    clearTimeout(this.overdueTimer);
    this.overdueTimer = undefined;
    this.onDown?.(down);
  }

  private connect(): ReconnectingSocket {
    const socket = new ReconnectingSocket(this.url, [], {
      // A move queued here could be applied to a position that the player has not seen.
      maxEnqueuedMessages: 0,
      minReconnectionDelay: 200 + Math.random() * 400,
      maxReconnectionDelay: 4000,
      connectionTimeout: 10_000,
    });
    socket.onopen = () => this.sendHello();
    socket.onmessage = (event) => this.receive(JSON.parse(event.data));
    socket.onclose = (event) => {
      this.dropPending();
      if (this.welcomed) {
        this.welcomed = false;
        this.reportDown(true);
        this.schedulePolling();
      } else if (!this.everWelcomed) this.startPolling();
      if (event.code === BAD_TOKEN_CLOSE_CODE && this.helloToken)
        this.onUnknownToken(this.helloToken);
    };
    const { signal } = this.closing;
    const checkServer = () => {
      if (!globalThis.document?.hidden) this.polling?.refresh();
      this.ping();
    };
    const onOnline = () => {
      checkServer();
      if (!this.welcomed) socket.reconnect();
    };
    // A server on localhost still answers when offline; its reply clears the down state.
    const onOffline = () => {
      this.reportDown(true);
      checkServer();
    };
    globalThis.addEventListener?.("online", onOnline, { signal });
    globalThis.addEventListener?.("offline", onOffline, { signal });
    globalThis.document?.addEventListener("visibilitychange", checkServer, { signal });
    const ticks = setInterval(() => this.tick(socket), TICK_MS);
    signal.addEventListener("abort", () => {
      clearInterval(ticks);
      socket.onclose = socket.onmessage = null;
      socket.close();
    });
    this.schedulePolling();
    return socket;
  }

  private schedulePolling(): void {
    this.pollingTimer = setTimeout(() => this.startPolling(), POLLING_DELAY_MS);
  }

  private startPolling(): void {
    if (this.polling) return;
    this.polling = new Polling(
      this.client,
      (message) => this.push(message),
      (working) => this.reportDown(!working),
    );
    for (const listener of this.listeners) listener.opened();
    if (this.polling.idle) this.reportDown(false);
  }

  private sendHello(): void {
    this.silentTicks = 0;
    this.helloToken = this.client.token;
    this.write({ type: "hello", token: this.helloToken }, (reply) => {
      // If the hello is refused, the socket stays silent and `tick` reconnects it.
      if (reply.type !== "welcome") return;
      if (this.helloToken !== this.client.token) return this.socket?.reconnect();
      this.raceCache = new RaceCache();
      this.shortMoves = new ShortMoves();
      clearTimeout(this.pollingTimer);
      this.polling?.stop();
      this.polling = undefined;
      this.welcomed = this.everWelcomed = true;
      for (const listener of this.listeners) listener.opened();
      // The hello's reply waits for the database, so a ping measures the clock more precisely.
      this.ping();
    });
  }

  private ping(): void {
    this.send({ type: "ping" });
  }

  private tick(socket: ReconnectingSocket): void {
    if (socket.readyState !== socket.OPEN) return;
    this.silentTicks++;
    if (this.silentTicks === TICKS_UNTIL_PING) this.ping();
    if (this.silentTicks >= TICKS_UNTIL_DEAD) socket.reconnect();
  }

  private write(message: ClientMessage, onReply?: Pending["onReply"], onDrop?: () => void): void {
    const id = ++this.lastId;
    const frame = JSON.stringify({ ...this.raceCache.prepareOutgoing(message), id });
    if (utf8.encode(frame).length > MAX_FRAME_BYTES) {
      // A ping takes its place, so that the refusal keeps its turn among the replies.
      this.write({ type: "ping" }, () => onReply?.({ type: "error", error: TOO_LARGE }), onDrop);
      return;
    }
    this.pending.set(id, { message, sentAt: Date.now(), onReply, onDrop });
    this.socket?.send(frame);
  }

  private push(message: ServerMessage): void {
    for (const listener of this.listeners) listener.pushed(message);
  }

  private receive(frame: Frame): void {
    this.silentTicks = 0;
    this.reportDown(false);
    const request = this.pending.get(frame.reply_to ?? 0);
    this.pending.delete(frame.reply_to ?? 0);
    const message =
      frame.type === "moved"
        ? request && this.expandMoved(request, frame)
        : this.raceCache.expandIncoming(frame);
    if (!message) return;
    if (message.type === "game") this.shortMoves.noteGame(message.game);
    if (request && "server_time" in message)
      this.client.clock.set(message.server_time, request.sentAt, Date.now());
    if (frame.reply_to === undefined) this.push(message);
    else request?.onReply?.(message);
  }

  /** Null if the game cannot be worked out. The move is then resent for a full reply. */
  private expandMoved({ message, onReply }: Pending, moved: Moved): ServerMessage | null {
    if (message.type !== "move") return null;
    const game = this.shortMoves.gameAfter(message, moved);
    if (!game) this.write({ ...message, short: false }, onReply);
    return game && { type: "game", game };
  }
}
