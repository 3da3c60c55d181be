import { vi } from "vitest";

/** Replaces `WebSocket`. A connection hangs until the test calls `welcome`. */
export class FakeSocket extends EventTarget {
  static latest: FakeSocket;
  readonly sent: { id: number; type: string }[] = [];
  readyState = 0;

  constructor() {
    super();
    FakeSocket.latest = this;
  }

  send(frame: string): void {
    this.sent.push(JSON.parse(frame));
  }

  close(): void {
    this.readyState = 3;
  }

  push(message: object): void {
    this.dispatchEvent(new MessageEvent("message", { data: JSON.stringify(message) }));
  }

  /** Opens the newest connection and answers its hello. Needs fake timers. */
  static async welcome(): Promise<FakeSocket> {
    await vi.advanceTimersByTimeAsync(0);
    const socket = FakeSocket.latest;
    socket.readyState = 1;
    socket.dispatchEvent(new Event("open"));
    const server_time = new Date().toISOString();
    socket.push({ type: "welcome", server_time, reply_to: socket.sent[0]?.id });
    return socket;
  }
}
