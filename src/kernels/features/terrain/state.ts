import { d } from 'typegpu';
import { defineStage } from '../../core/stage.ts';

const atomicU32 = d.atomic(d.u32);

/** An edit of a heightfield, in the frame of its shape. */
const HeightEdit = d.struct({
  /** The least and greatest x and z of the cells that change. */
  low: d.vec2f,
  high: d.vec2f,
  /** The body's one-way direction, or zero. */
  oneWay: d.vec3f,
  slot: d.u32,
  /** The field's first row in this phase, and its `size.y` and `radius`. */
  data: d.u32,
  halfHeight: d.f32,
  radius: d.f32,
});

/** What an edit does to a slot. */
const Shove = d.struct({
  /**
   * Before the edit: 1 above the surface or -1 below, how far it had sunk in, how far at least its centre was clear, and 1
   * if it was near.
   */
  side: d.f32,
  depth: d.f32,
  clearance: d.f32,
  wasNear: d.u32,
  /** Of a body: the bits of how far it must move along the field's y and against it, and 1 if it is near the edit. */
  distances: d.arrayOf(atomicU32, 2),
  isNear: atomicU32,
});

export const Terrain = defineStage({
  buffers: { heightEdit: { element: HeightEdit }, shoves: { element: Shove } },
  counters: { shoveRounds: {} },
  records: { HeightEdit },
});
