import ReconnectingSocket from "partysocket/ws";
import { RaceCache, type RaceChanges } from "./changes.js";
import type { RestClient } from "./poll-reads.js";
import { Polling } from "./polling.js";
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

const BAD_TOKEN_CLOSE_CODE = 4401;
/** Long enough for clients to reconnect to a restarted worker before they flood it with polls. */
const POLLING_DELAY_MS = 2000;
const TICK_MS = 2000;
/** A phone that changes networks gets no close frame, so a dead socket is detected by silence. */
const TICKS_UNTIL_PING = 3;
const TICKS_UNTIL_DEAD = 7;
/** The server is reported as down when a move has had no reply for this long. */
const MOVE_OVERDUE_MS = 2000;

/** A client's WebSocket, opened by its first listener. Polls over REST while disconnected. */
export class Connection implements Transport {
  /** Called with true when the server stops answering, and with false when it answers. */
  onDown?: (down: boolean) => void;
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
  private lastId = 0;
  private readonly listeners = new Set<Listener>();
  private readonly replyHandlers = new Map<number, (reply: ServerMessage) => void>();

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
      this.overdueTimer ??= setTimeout(() => this.reportDown(true), MOVE_OVERDUE_MS);
    if (this.welcomed) this.write(message, onReply);
    else this.polling?.send(message, onReply);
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
    this.replyHandlers.clear();
    this.polling?.stop();
    clearTimeout(this.pollingTimer);
    clearTimeout(this.overdueTimer);
    this.socket = this.polling = this.overdueTimer = undefined;
    this.welcomed = false;
  }

  private reportDown(down: boolean): void {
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
      this.replyHandlers.clear();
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

  private write(message: ClientMessage, onReply?: (reply: ServerMessage) => void): void {
    const id = ++this.lastId;
    const sentAt = Date.now();
    this.replyHandlers.set(id, (reply) => {
      if ("server_time" in reply) this.client.clock.set(reply.server_time, sentAt, Date.now());
      onReply?.(reply);
    });
    this.socket?.send(JSON.stringify({ ...this.raceCache.prepareOutgoing(message), id }));
  }

  private push(message: ServerMessage): void {
    for (const listener of this.listeners) listener.pushed(message);
  }

  private receive(frame: (ServerMessage | RaceChanges) & { reply_to?: number }): void {
    this.silentTicks = 0;
    this.reportDown(false);
    const message = this.raceCache.expandIncoming(frame);
    if (!message) return;
    if (frame.reply_to === undefined) {
      this.push(message);
      return;
    }
    this.replyHandlers.get(frame.reply_to)?.(message);
    this.replyHandlers.delete(frame.reply_to);
  }
}
