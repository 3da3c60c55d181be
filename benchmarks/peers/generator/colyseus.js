// A seat in a Colyseus room, in its wire protocol.
import { Packr } from "msgpackr";
import { Line, post } from "./transport.js";

const [JOIN_ROOM, LEAVE_ROOM, ROOM_DATA, ROOM_STATE, ROOM_STATE_PATCH] = [10, 12, 13, 14, 15];
const [ROOM_REQUEST, ROOM_RESPONSE, OK] = [21, 22, 0];
const packr = new Packr({ useRecords: false });

/** A requester's answer is undefined if the room refuses. */
export async function enterRoom(way, options, { onMessage, onState } = {}) {
  const { processId, roomId, sessionId } = await post(`/matchmake/${way}`, options);
  const line = new Line(`/${processId}/${roomId}?sessionId=${sessionId}`, (data, line) => {
    const [code] = data;
    if (code === ROOM_RESPONSE) {
      line.answer(data[2] === OK ? packr.unpack(data.subarray(3)) : undefined);
    } else if (code === ROOM_STATE || code === ROOM_STATE_PATCH) onState(data.subarray(1));
    else if (code === ROOM_DATA) onMessage(...packr.unpackMultiple(data.subarray(1)));
    else if (code === JOIN_ROOM) {
      line.socket.send(Buffer.of(JOIN_ROOM));
      line.answer();
    }
  });
  await line.nextAnswer();
  return {
    roomId,
    sessionId,
    requester(type) {
      const head = Buffer.concat([Buffer.of(ROOM_REQUEST, 1), packr.pack(type)]);
      return (body) => line.ask(Buffer.concat([head, packr.pack(body)]));
    },
    leave() {
      line.socket.send(Buffer.of(LEAVE_ROOM));
      return line.closed();
    },
  };
}
