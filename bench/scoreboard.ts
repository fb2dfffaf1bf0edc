import type { WorldOptions } from '../src/index.ts';
import type { Engine } from './engines/engine.ts';
import { median } from './statistics.ts';

/** Lets V8's background compiler finish, which can otherwise make an engine look three times slower. */
export const IDLE_MS = 1000;

export interface Contestant {
  readonly name: string;
  readonly engine: Engine;
  readonly isPeer?: boolean;
  /** Whether its adapter has joints, sleeping and a `Game`. */
  readonly playsGames?: boolean;
  /** Scree's, for work that no other engine here does. */
  readonly options?: WorldOptions;
  /** Steps timed together. A GPU is timed over several, so that the wait for its answer is not counted in each. */
  readonly batch?: number;
}

/** Prints each engine's median time, with Scree's speed relative to the fastest peer so far. */
export class Scoreboard {
  private fastestPeer = Infinity;

  constructor(title: string) {
    console.log(`\n${title}`);
  }

  add({ name, isPeer }: Pick<Contestant, 'name' | 'isPeer'>, times: readonly number[], remark: string): void {
    const time = median(times);
    if (isPeer) this.fastestPeer = Math.min(this.fastestPeer, time);
    const ratio = isPeer || this.fastestPeer === Infinity ? '' : `${(this.fastestPeer / time).toFixed(2)}x`;
    const figures = `${time.toFixed(3).padStart(9)} ms (slowest ${Math.max(...times).toFixed(2)})`;
    console.log(`  ${name.padEnd(18)}${figures.padEnd(32)}${ratio.padEnd(8)}${remark}`);
  }
}
