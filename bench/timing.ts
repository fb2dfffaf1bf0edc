/** Milliseconds of work, then of rest, for V8's background compiler. Without them an engine can look three times slower. */
export const WARM_UP = 1000;

export const idle = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, WARM_UP));

/** `prepare` runs before each round, and is not timed. */
export async function timeEach(rounds: number, work: () => unknown, prepare?: () => unknown): Promise<number[]> {
  const times = [];
  while (times.length < rounds) {
    if (prepare) await prepare();
    const before = performance.now();
    const outcome = work();
    if (outcome instanceof Promise) await outcome;
    times.push(performance.now() - before);
  }
  return times;
}

const MOST_ROUNDS = 41;

/** Warms up, pauses, then times as many rounds as take about half a second, and at least three. */
export async function timeWarm(work: () => unknown, prepare?: () => unknown): Promise<number[]> {
  let rounds = 0;
  for (const end = performance.now() + WARM_UP / 2; performance.now() < end; rounds++) await timeEach(1, work, prepare);
  await new Promise((resolve) => setTimeout(resolve, WARM_UP / 5));
  return timeEach(Math.min(Math.max(rounds, 3), MOST_ROUNDS), work, prepare);
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}
