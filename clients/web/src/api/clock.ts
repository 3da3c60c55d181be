/** The server's time. The device's own clock may be minutes out. */

let offset = 0;

export const serverNow = (): number => Date.now() + offset;

/**
 * The server read its clock between the two device times. An offset that fits that span is kept,
 * so a slow answer never spoils what a quick one measured.
 */
export function setClock(serverTime: string, sentAt: number, receivedAt: number): void {
  const least = Date.parse(serverTime) - receivedAt;
  const most = Date.parse(serverTime) - sentAt;
  if (offset < least || offset > most) offset = (least + most) / 2;
}
