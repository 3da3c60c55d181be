import { signal } from "@preact/signals";
import ReconnectingSocket from "partysocket/ws";
import { setClock } from "./clock";
import { forgetToken, token } from "./token";
import type { ClientMessage, ServerMessage } from "./types";

export interface Listener {
  /** The server has just welcomed us, and knows nothing of earlier watches. */
  opened(): void;
  pushed(message: ServerMessage): void;
}

export interface Transport {
  listen(listener: Listener): () => void;
  /** Does nothing while the socket is down. A reply that a cut swallows is never delivered. */
  send(message: ClientMessage, onReply?: (reply: ServerMessage) => void): void;
}

const BAD_TOKEN = 4401;
const TICK_MS = 2000;
/** A phone that changes networks gets no close frame: silence is the only sign. */
const TICKS_UNTIL_PING = 3;
const TICKS_UNTIL_DEAD = 7;

/** The page's one socket, opened by its first listener. */
class Connection implements Transport {
  readonly down = signal(false);
  private socket?: ReconnectingSocket;
  private welcomed = false;
  private greetedWith: string | null = null;
  private silentTicks = 0;
  private lastId = 0;
  private readonly listeners = new Set<Listener>();
  private readonly awaited = new Map<number, (reply: ServerMessage) => void>();

  listen(listener: Listener): () => void {
    this.socket ??= this.connect();
    this.listeners.add(listener);
    if (this.welcomed) listener.opened();
    return () => this.listeners.delete(listener);
  }

  send(message: ClientMessage, onReply?: (reply: ServerMessage) => void): void {
    if (this.welcomed) this.write(message, onReply);
  }

  private connect(): ReconnectingSocket {
    const socket = new ReconnectingSocket(
      `${location.origin.replace("http", "ws")}/api/v1/ws`,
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
      this.welcomed = false;
      this.down.value = true;
      this.awaited.clear();
      if (event.code === BAD_TOKEN) forgetToken(this.greetedWith);
    };
    token.subscribe((current) => {
      if (socket.readyState === socket.OPEN && current !== this.greetedWith) socket.reconnect();
    });
    addEventListener("online", () => (this.welcomed ? this.ping() : socket.reconnect()));
    document.addEventListener("visibilitychange", () => this.ping());
    setInterval(() => this.tick(socket), TICK_MS);
    return socket;
  }

  private greet(): void {
    this.silentTicks = 0;
    this.greetedWith = token.peek();
    this.write({ type: "hello", token: this.greetedWith }, (reply) => {
      // Without a welcome the socket stays silent, and `tick` replaces it.
      this.down.value = reply.type !== "welcome";
      if (reply.type !== "welcome") return;
      if (this.greetedWith !== token.peek()) return this.socket?.reconnect();
      this.welcomed = true;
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

  private receive(message: ServerMessage & { reply_to?: number }): void {
    this.silentTicks = 0;
    if (message.reply_to === undefined) {
      for (const listener of this.listeners) listener.pushed(message);
      return;
    }
    this.awaited.get(message.reply_to)?.(message);
    this.awaited.delete(message.reply_to);
  }
}

export const connection = new Connection();
