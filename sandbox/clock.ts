import type { Timing } from 'scree';
import type { Exhibit } from './exhibit.ts';

/** A machine that cannot keep up runs slow, rather than ever further behind. */
const MAX_STEPS_A_FRAME = 3;
const MAX_FRAME_MILLISECONDS = 20;
/** Frames whose steps a GPU may not have finished yet. */
const MAX_FRAMES_AHEAD = 6;
const MILLISECONDS_BETWEEN_TIMINGS = 150;

export interface Transport {
  isPaused: boolean;
  speed: number;
}

/** Steps a world as time passes, and times a step now and then. */
export class Clock {
  /** The share of the last step to draw. */
  share = 1;
  /** While this is true, steps wait. */
  isHeld = false;
  readonly afterStep: (() => void)[] = [];
  readonly afterTiming: ((timing: Timing) => void)[] = [];
  private readonly exhibit: Exhibit;
  private owed = 0;
  private framesAhead = 0;
  private timedAt = -Infinity;

  constructor(exhibit: Exhibit, transport: Transport) {
    this.exhibit = exhibit;
    exhibit.onFrame((seconds) => {
      if (transport.isPaused) this.share = 1;
      else this.advance(transport.speed * seconds);
    });
  }

  step(): void {
    if (this.isHeld) return;
    const { exhibit } = this;
    const { world } = exhibit;
    const isTimed = performance.now() > this.timedAt + MILLISECONDS_BETWEEN_TIMINGS;
    if (isTimed && world.device?.features.has('timestamp-query') !== false) void exhibit.attempt(() => this.time());
    else world.step();
    for (const work of this.afterStep) work();
  }

  private advance(seconds: number): void {
    const { exhibit } = this;
    const { world } = exhibit;
    const [start, first] = [performance.now(), world.stepCount];
    this.owed = Math.min(this.owed + seconds / world.timeStep, MAX_STEPS_A_FRAME);
    const canGoOn = (): boolean =>
      !this.isHeld && this.framesAhead < MAX_FRAMES_AHEAD && performance.now() < start + MAX_FRAME_MILLISECONDS;
    for (; this.owed >= 1 && canGoOn(); this.owed--) this.step();
    this.share = this.owed = Math.min(this.owed, 1);
    if (world.stepCount > first) void exhibit.attempt(() => this.awaitSteps());
  }

  /** A read resolves once the steps before it are done. */
  private async awaitSteps(): Promise<void> {
    this.framesAhead++;
    await this.exhibit.world.readCounts();
    this.framesAhead--;
  }

  private async time(): Promise<void> {
    this.timedAt = Infinity;
    const timing = await this.exhibit.world.profileStep();
    this.timedAt = performance.now();
    for (const work of this.afterTiming) work(timing);
  }
}
