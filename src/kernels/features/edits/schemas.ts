import { d } from 'typegpu';
import { Body, Frame, Material } from '../../core/schemas.ts';

/** One queued write to a body. `changes` says which fields apply; a force or impulse reuses `velocity` and `spin`. */
export const Edit = d.struct({
  position: d.vec3f,
  slot: d.u32,
  rotation: d.vec4f,
  velocity: d.vec3f,
  changes: d.u32,
  spin: d.vec3f,
  /** The next edit of the same body, or `NONE`. */
  next: d.u32,
  /** With `position`, a `Location`. */
  remainder: d.vec3f,
  /** Its pose and slack are unused. */
  body: Body,
  frame: Frame,
  material: Material,
  joint: d.u32,
  /** The edit to take `body`, `frame` and `material` from. `owner` and `id` always come from this one. */
  original: d.u32,
  owner: d.u32,
  id: d.u32,
});
