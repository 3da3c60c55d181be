/** Counts only while it runs, whatever the device's clock is set to. */
export class Stopwatch {
  private since: number | null = null;

  constructor(private banked: number) {}

  get ms(): number {
    return Math.round(this.banked + (this.since === null ? 0 : performance.now() - this.since));
  }

  set ms(value: number) {
    this.banked = value;
    if (this.since !== null) this.since = performance.now();
  }

  run(running: boolean): void {
    this.banked = this.ms;
    this.since = running ? performance.now() : null;
  }
}
