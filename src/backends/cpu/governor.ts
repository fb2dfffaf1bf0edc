/** In milliseconds: the most gain that is remembered, and the least and most time before more threads are tried again. */
const MOST_CREDIT = 20;
const PAUSE = { least: 250, most: 8000 } as const;

/** About the longest that a system keeps a thread off its core. */
const LONGEST_STALL = 8;

/**
 * What a task would have taken alone, from what the caller's share of it took. Work far beyond the expected may mean
 * that a worker had the caller's core, but only for so long. The rest is real, as in a first large query.
 */
export function timeAlone(seen: number, expected: number): number {
  return Math.max(Math.min(seen, 2 * expected), seen - LONGEST_STALL);
}

/**
 * Decides how many threads to use. On a busy machine a worker can lose its core while it holds a chunk, or take the
 * caller's. When that costs more than the workers save, it halves their number, and tries more again later.
 */
export class Governor {
  active: number;
  private readonly most: number;
  private credit = MOST_CREDIT / 2;
  private pause: number = PAUSE.least;
  private retryAt = 0;

  constructor(threads: number) {
    this.active = this.most = threads;
  }

  /** After a shared task: how much sooner it ended than the caller alone would have ended it. */
  account(now: number, saved: number): void {
    this.credit = Math.min(this.credit + saved, MOST_CREDIT);
    if (this.active === this.most && now > this.retryAt + PAUSE.most) this.pause = PAUSE.least;
    if (this.credit >= 0) return;
    this.active = Math.ceil(this.active / 2);
    this.credit = MOST_CREDIT / 4;
    this.retryAt = now + this.pause;
    this.pause = Math.min(2 * this.pause, PAUSE.most);
  }

  /** Before a task. */
  review(now: number): void {
    if (this.active === this.most || now < this.retryAt) return;
    this.active = Math.min(this.active + Math.ceil(this.active / 2), this.most);
    this.credit = MOST_CREDIT / 4;
    this.retryAt = now + this.pause;
  }
}
