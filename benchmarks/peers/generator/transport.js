// HTTP and WebSocket to the server under test, the same for every contender.
import { Agent, request } from "node:http";
import { plan } from "./harness.js";

// Node's own client is slower, but lets the harness be tested with no packages installed.
const { WebSocket } = plan.packages ? await import("ws") : globalThis;
const HOST = "127.0.0.1";
// Idle connections are dropped before a server would drop them under a new request.
const agent = new Agent({ keepAlive: true, timeout: 2000 });

export function call(method, path, form, token) {
  const headers = { "content-type": "application/json" };
  if (token) headers.authorization = `Bearer ${token}`;
  return new Promise((resolve, reject) => {
    request({ host: HOST, port: plan.port, method, path, headers, agent }, (response) => {
      const chunks = [];
      response.on("data", (chunk) => chunks.push(chunk));
      response.on("end", () =>
        resolve({ status: response.statusCode, text: Buffer.concat(chunks).toString() }),
      );
    })
      .on("error", reject)
      .end(form && JSON.stringify(form));
  });
}

export function bodyOf({ status, text }) {
  if (status >= 300) throw new Error(`The server answered ${status}: ${text}`);
  return JSON.parse(text);
}

export const post = async (path, form, token) => bodyOf(await call("POST", path, form, token));

/** A socket with one question open at a time. `hear(data, line)` calls `line.answer` to end it. */
export class Line {
  constructor(path, hear) {
    this.socket = new WebSocket(`ws://${HOST}:${plan.port}${path}`);
    this.socket.onmessage = ({ data }) => hear(data, this);
    this.socket.onclose = ({ code, reason }) => {
      throw new Error(`The server closed a socket: ${code} ${reason}`);
    };
    this.opened = new Promise((resolve) => {
      this.socket.onopen = resolve;
    });
  }

  nextAnswer() {
    return new Promise((resolve) => {
      this.answer = resolve;
    });
  }

  /** For a socket that the server is about to close. */
  closed() {
    return new Promise((resolve) => {
      this.socket.onclose = resolve;
    });
  }

  ask(frame) {
    this.socket.send(frame);
    return this.nextAnswer();
  }
}
