import { d } from 'typegpu';
import { SpatialVector } from '../../core/math/spatial.ts';
import { defineStage } from '../../core/stage.ts';
import { Moments, MOMENTS } from './moments.ts';

/** Where a body's sums start, after those of the buoyant force and torque. */
export const FluidSum = { waves: 6, flow: 7, stiffness: 10, drag: 10 + MOMENTS, count: 10 + 2 * MOMENTS } as const;

/** What the fluids round a body's parts give it, as a `Push` does. */
const FluidSums = d.struct({ words: d.arrayOf(d.atomic(d.i32), 2 * FluidSum.count), isPending: d.atomic(d.u32) });

/** How the fluid's force on a body changes in a pass. Moments are about its centre of mass. */
const Floating = d.struct({
  /** ρg over the waterplane, and the damping coefficient over the submerged volume. */
  stiffness: Moments,
  drag: Moments,
  up: d.vec3f,
  /** The damping by waves, over the stiffness, in seconds. */
  waves: d.f32,
  flow: d.vec3f,
  /** Of the last substep. */
  impulse: SpatialVector,
});

export const Fluids = defineStage({
  buffers: {
    fluidSums: { element: FluidSums, pool: 'floating', zeroed: true },
    floating: { element: Floating },
  },
});
