import type { Timing } from 'scree';
import type { Sample } from './sample.ts';

/** Caps the catch-up, so that a slow machine runs in slow motion and avoids the spiral of death. */
const MAX_STEPS_A_FRAME = 3;
const MAX_FRAME_MILLISECONDS = 20;
/** The most frames in flight on the GPU. */
const MAX_FRAMES_AHEAD = 6;
const MILLISECONDS_BETWEEN_TIMINGS = 150;

export interface Playback {
  isPaused: boolean;
  speed: number;
}

/** A fixed-timestep loop, which also profiles a step at intervals. */
export class Stepper {
  /** The interpolation factor for drawing, from 0 to 1. */
  share = 1;
  readonly afterStep: (() => void)[] = [];
  readonly afterTiming: ((timing: Timing) => void)[] = [];
  private readonly sample: Sample;
  private accumulator = 0;
  private framesAhead = 0;
  private timedAt = -Infinity;

  constructor(sample: Sample, playback: Playback) {
    this.sample = sample;
    sample.onFrame((seconds) => {
      if (playback.isPaused) this.share = 1;
      else this.advance(playback.speed * seconds);
    });
  }

  step(): void {
    const { sample } = this;
    const { world } = sample;
    const isTimed = performance.now() > this.timedAt + MILLISECONDS_BETWEEN_TIMINGS;
    if (isTimed && world.device?.features.has('timestamp-query') !== false) void sample.runTask(() => this.time());
    else world.step();
    for (const callback of this.afterStep) callback();
  }

  private advance(seconds: number): void {
    const { sample } = this;
    const { world } = sample;
    const [start, first] = [performance.now(), world.stepCount];
    this.accumulator = Math.min(this.accumulator + seconds / world.timeStep, MAX_STEPS_A_FRAME);
    const canGoOn = (): boolean =>
      this.framesAhead < MAX_FRAMES_AHEAD && performance.now() < start + MAX_FRAME_MILLISECONDS;
    for (; this.accumulator >= 1 && canGoOn(); this.accumulator--) this.step();
    this.share = this.accumulator = Math.min(this.accumulator, 1);
    if (world.stepCount > first) void sample.runTask(() => this.awaitSteps());
  }

  /** A read resolves once the steps before it are done. */
  private async awaitSteps(): Promise<void> {
    this.framesAhead++;
    await this.sample.world.readCounts();
    this.framesAhead--;
  }

  private async time(): Promise<void> {
    this.timedAt = Infinity;
    const timing = await this.sample.world.profileStep();
    this.timedAt = performance.now();
    for (const callback of this.afterTiming) callback(timing);
  }
}
