/** The order of the kernels that move particles, once the bodies have moved. */
import type { Command, Range } from '../backends/backend.ts';
import { Counter } from '../generated/layout.ts';
import { ListCounter } from '../kernels/core/constants.ts';
import { ParticleStage } from '../kernels/features/particles/constants.ts';
import { BODIES_IN_ACTIVE_BLOCKS, clearGrid, fillGrid, placeParts, run } from './commands.ts';

export interface ParticleContents {
  readonly emits: boolean;
  readonly hasFewColliders: boolean;
  readonly reportsHits: boolean;
}

const PARTICLES: Range = { to: Counter.particles, pool: 'particles' };

/** For when a world gains particles. After that, steps keep the colliders of active blocks up to date. */
export function allColliderCommands(slots: number): Command[] {
  return [run('saveColliderPoses', slots), run('boundColliders', slots)];
}

export function particleCommands(
  { emits, reportsHits, hasFewColliders }: ParticleContents,
  kinds: number,
  attraction: number | undefined,
): Command[] {
  const emitting = [
    run('emitParticles', { to: Counter.emitterLanes, pool: 'particles', share: 1 / 16 }),
    run('advanceEmitters', { to: Counter.emitters, pool: 'emitters' }),
  ];
  const reporting: Command[] = [
    { kind: 'reserve', pool: 'particleHits', counter: Counter.particleHits + ListCounter.needed },
    run('moveParticles', PARTICLES, ParticleStage.reporting),
  ];
  return [
    clearGrid('bounds'),
    ...placeParts(kinds),
    run('boundColliders', BODIES_IN_ACTIVE_BLOCKS),
    ...fillGrid('bounds'),
    ...(emits ? emitting : []),
    ...(attraction === undefined ? [] : [run(attraction ? 'pullParticlesByTree' : 'pullParticlesDirectly', PARTICLES)]),
    ...(hasFewColliders ? [run('moveFreeParticles', PARTICLES)] : []),
    run('moveParticles', PARTICLES, hasFewColliders ? ParticleStage.near : ParticleStage.fresh),
    ...(reportsHits ? reporting : []),
  ];
}
