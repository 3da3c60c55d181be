import { signal } from "@preact/signals";
import ReconnectingSocket from "partysocket/ws";
import { at } from "../browser/address";
import { setClock } from "./clock";
import { Polling } from "./polling";
import { forgetToken, token } from "./token";
import type { ClientMessage, ServerMessage } from "./types";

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

/** The page's one socket, opened by its first listener. REST stands in while it is missing. */
class Connection implements Transport {
  readonly down = signal(false);
  private socket?: ReconnectingSocket;
  private welcomed = false;
  private everWelcomed = false;
  private polling?: Polling;
  private patience?: ReturnType<typeof setTimeout>;
  private greetedWith: string | null = null;
  private silentTicks = 0;
  private lastId = 0;
  private readonly listeners = new Set<Listener>();
  private readonly awaited = new Map<number, (reply: ServerMessage) => void>();

  listen(listener: Listener): () => void {
    this.socket ??= this.connect();
    this.listeners.add(listener);
    if (this.welcomed || this.polling) listener.opened();
    return () => this.listeners.delete(listener);
  }

  send(message: ClientMessage, onReply?: (reply: ServerMessage) => void): void {
    if (this.welcomed) this.write(message, onReply);
    else this.polling?.send(message, onReply);
  }

  private connect(): ReconnectingSocket {
    const socket = new ReconnectingSocket(
      location.origin.replace("http", "ws") + at("/api/v1/ws"),
      [],
      {
        // A queued move could land on a position that the player has not seen.
        maxEnqueuedMessages: 0,
        minReconnectionDelay: 200 + Math.random() * 400,
        maxReconnectionDelay: 4000,
        connectionTimeout: 10_000,
      },
    );
    socket.onopen = () => this.greet();
    socket.onmessage = (event) => this.receive(JSON.parse(event.data));
    socket.onclose = (event) => {
      this.awaited.clear();
      if (this.welcomed) {
        this.welcomed = false;
        this.down.value = true;
        this.awaitSocket();
      } else if (!this.everWelcomed) this.poll();
      if (event.code === BAD_TOKEN) forgetToken(this.greetedWith);
    };
    token.subscribe((current) => {
      if (socket.readyState === socket.OPEN && current !== this.greetedWith) socket.reconnect();
    });
    addEventListener("online", () => {
      this.polling?.refresh();
      if (this.welcomed) this.ping();
      else socket.reconnect();
    });
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden) this.polling?.refresh();
      this.ping();
    });
    setInterval(() => this.tick(socket), TICK_MS);
    this.awaitSocket();
    return socket;
  }

  private awaitSocket(): void {
    this.patience = setTimeout(() => this.poll(), SOCKET_PATIENCE_MS);
  }

  private poll(): void {
    if (this.polling) return;
    this.polling = new Polling(
      (message) => this.push(message),
      (working) => {
        this.down.value = !working;
      },
    );
    for (const listener of this.listeners) listener.opened();
    if (this.polling.idle) this.down.value = false;
  }

  private greet(): void {
    this.silentTicks = 0;
    this.greetedWith = token.peek();
    this.write({ type: "hello", token: this.greetedWith }, (reply) => {
      // Without a welcome the socket stays silent, and `tick` replaces it.
      if (reply.type !== "welcome") return;
      if (this.greetedWith !== token.peek()) return this.socket?.reconnect();
      clearTimeout(this.patience);
      this.polling?.stop();
      this.polling = undefined;
      this.welcomed = this.everWelcomed = true;
      this.down.value = false;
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
      if ("server_time" in reply) setClock(reply.server_time, sentAt, Date.now());
      onReply?.(reply);
    });
    this.socket?.send(JSON.stringify({ ...message, id }));
  }

  private push(message: ServerMessage): void {
    for (const listener of this.listeners) listener.pushed(message);
  }

  private receive(message: ServerMessage & { reply_to?: number }): void {
    this.silentTicks = 0;
    if (message.reply_to === undefined) {
      this.push(message);
      return;
    }
    this.awaited.get(message.reply_to)?.(message);
    this.awaited.delete(message.reply_to);
  }
}

export const connection = new Connection();
