import ReconnectingSocket from "partysocket/ws";
import { type RaceChanges, Races } from "./changes.js";
import { Polling } from "./polling.js";
import type { RestClient } from "./reads.js";
import type { ClientMessage, ServerMessage } from "./types.js";

export interface Listener {
  /** There is a new way to the server, which knows nothing of earlier watches. */
  opened(): void;
  pushed(message: ServerMessage): void;
}

export interface Transport {
  listen(listener: Listener): () => void;
  /** Does nothing while there is no way to the server. A reply that a cut swallows is never delivered. */
  send(message: ClientMessage, onReply?: (reply: ServerMessage) => void): void;
}

const BAD_TOKEN = 4401;
/** Long enough that a restarted worker gets its sockets back, and not a wave of requests. */
const SOCKET_PATIENCE_MS = 2000;
const TICK_MS = 2000;
/** A phone that changes networks gets no close frame: silence is the only sign. */
const TICKS_UNTIL_PING = 3;
const TICKS_UNTIL_DEAD = 7;
/** A move that has had no answer for this long is the first sign of a lost signal. */
const OVERDUE_MS = 2000;

/** A client's one socket, opened by its first listener. REST stands in while it is missing. */
export class Connection implements Transport {
  /** Told when the server stops answering, and when it answers again. */
  onDown?: (down: boolean) => void;
  private overdue?: ReturnType<typeof setTimeout>;
  private closing = new AbortController();
  private socket?: ReconnectingSocket;
  private welcomed = false;
  private everWelcomed = false;
  private polling?: Polling;
  private patience?: ReturnType<typeof setTimeout>;
  private greetedWith: string | null = null;
  private silentTicks = 0;
  private races = new Races();
  private lastId = 0;
  private readonly listeners = new Set<Listener>();
  private readonly awaited = new Map<number, (reply: ServerMessage) => void>();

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
    if (message.type === "move") this.overdue ??= setTimeout(() => this.report(true), OVERDUE_MS);
    if (this.welcomed) this.write(message, onReply);
    else this.polling?.send(message, onReply);
  }

  tokenChanged(): void {
    const { socket } = this;
    if (socket && socket.readyState === socket.OPEN && this.client.token !== this.greetedWith)
      socket.reconnect();
  }

  /** Forgets its listeners. A later one opens it again. */
  close(): void {
    this.closing.abort();
    this.closing = new AbortController();
    this.listeners.clear();
    this.awaited.clear();
    this.polling?.stop();
    clearTimeout(this.patience);
    clearTimeout(this.overdue);
    this.socket = this.polling = this.overdue = undefined;
    this.welcomed = false;
  }

  private report(down: boolean): void {
    clearTimeout(this.overdue);
    this.overdue = undefined;
    this.onDown?.(down);
  }

  private connect(): ReconnectingSocket {
    const socket = new ReconnectingSocket(this.url, [], {
      // A queued move could land on a position that the player has not seen.
      maxEnqueuedMessages: 0,
      minReconnectionDelay: 200 + Math.random() * 400,
      maxReconnectionDelay: 4000,
      connectionTimeout: 10_000,
    });
    socket.onopen = () => this.greet();
    socket.onmessage = (event) => this.receive(JSON.parse(event.data));
    socket.onclose = (event) => {
      this.awaited.clear();
      if (this.welcomed) {
        this.welcomed = false;
        this.report(true);
        this.awaitSocket();
      } else if (!this.everWelcomed) this.poll();
      if (event.code === BAD_TOKEN && this.greetedWith) this.onUnknownToken(this.greetedWith);
    };
    const { signal } = this.closing;
    const check = () => {
      if (!globalThis.document?.hidden) this.polling?.refresh();
      this.ping();
    };
    const onOnline = () => {
      check();
      if (!this.welcomed) socket.reconnect();
    };
    // A server on the same machine still answers, and its answer puts this right.
    const onOffline = () => {
      this.report(true);
      check();
    };
    globalThis.addEventListener?.("online", onOnline, { signal });
    globalThis.addEventListener?.("offline", onOffline, { signal });
    globalThis.document?.addEventListener("visibilitychange", check, { signal });
    const ticks = setInterval(() => this.tick(socket), TICK_MS);
    signal.addEventListener("abort", () => {
      clearInterval(ticks);
      socket.onclose = socket.onmessage = null;
      socket.close();
    });
    this.awaitSocket();
    return socket;
  }

  private awaitSocket(): void {
    this.patience = setTimeout(() => this.poll(), SOCKET_PATIENCE_MS);
  }

  private poll(): void {
    if (this.polling) return;
    this.polling = new Polling(
      this.client,
      (message) => this.push(message),
      (working) => this.report(!working),
    );
    for (const listener of this.listeners) listener.opened();
    if (this.polling.idle) this.report(false);
  }

  private greet(): void {
    this.silentTicks = 0;
    this.greetedWith = this.client.token;
    this.write({ type: "hello", token: this.greetedWith }, (reply) => {
      // Without a welcome the socket stays silent, and `tick` replaces it.
      if (reply.type !== "welcome") return;
      if (this.greetedWith !== this.client.token) return this.socket?.reconnect();
      this.races = new Races();
      clearTimeout(this.patience);
      this.polling?.stop();
      this.polling = undefined;
      this.welcomed = this.everWelcomed = true;
      for (const listener of this.listeners) listener.opened();
      // Hello waits for the database, so a ping measures the clock more closely.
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

  private write(message: ClientMessage, onReply?: (reply: ServerMessage) => void): void {
    const id = ++this.lastId;
    const sentAt = Date.now();
    this.awaited.set(id, (reply) => {
      if ("server_time" in reply) this.client.clock.set(reply.server_time, sentAt, Date.now());
      onReply?.(reply);
    });
    this.socket?.send(JSON.stringify({ ...this.races.toSend(message), id }));
  }

  private push(message: ServerMessage): void {
    for (const listener of this.listeners) listener.pushed(message);
  }

  private receive(frame: (ServerMessage | RaceChanges) & { reply_to?: number }): void {
    this.silentTicks = 0;
    this.report(false);
    const message = this.races.received(frame);
    if (!message) return;
    if (frame.reply_to === undefined) {
      this.push(message);
      return;
    }
    this.awaited.get(frame.reply_to)?.(message);
    this.awaited.delete(frame.reply_to);
  }
}
