/** The server's time. The device's own clock may be minutes out. */
export class ServerClock {
  private offset = 0;

  /** In milliseconds since 1970, as `Date.now()` gives it. */
  readonly now = (): number => Date.now() + this.offset;

  /**
   * The server read its clock between the two device times. An offset that fits that span is kept,
   * so a slow answer never spoils what a quick one measured.
   */
  set(serverTime: string, sentAt: number, receivedAt: number): void {
    const least = Date.parse(serverTime) - receivedAt;
    const most = Date.parse(serverTime) - sentAt;
    if (this.offset < least || this.offset > most) this.offset = (least + most) / 2;
  }
}
