/** A pausable timer that ignores changes to the device's clock. */
export class Stopwatch {
  private startedAt: number | null = null;

  constructor(private accumulatedMs: number) {}

  get ms(): number {
    return Math.round(
      this.accumulatedMs + (this.startedAt === null ? 0 : performance.now() - this.startedAt),
    );
  }

  set ms(value: number) {
    this.accumulatedMs = value;
    if (this.startedAt !== null) this.startedAt = performance.now();
  }

  setRunning(running: boolean): void {
    this.accumulatedMs = this.ms;
    this.startedAt = running ? performance.now() : null;
  }
}
