/** Estimates the server's time, since the device's clock may be minutes off. */
export class ServerClock {
  private offset = 0;

  /** In milliseconds since 1970, like `Date.now()`. */
  readonly now = (): number => Date.now() + this.offset;

  /**
   * The server read `serverTime` between `sentAt` and `receivedAt`. The offset is kept if it fits
   * that range, so a slow response cannot undo the precision of a fast one.
   */
  set(serverTime: string, sentAt: number, receivedAt: number): void {
    const minOffset = Date.parse(serverTime) - receivedAt;
    const maxOffset = Date.parse(serverTime) - sentAt;
    if (this.offset < minOffset || this.offset > maxOffset)
      this.offset = (minOffset + maxOffset) / 2;
  }
}
