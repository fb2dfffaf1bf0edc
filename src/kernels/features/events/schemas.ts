import { d } from 'typegpu';

/** A pair's event state. */
export const Touch = d.struct({
  point: d.vec3f,
  /** Of a hit in this step, or 0. */
  impulse: d.f32,
  normal: d.vec3f,
  /** Pass stamps: when it last touched, and when an impact was last unfinished at the end of a pass. */
  touchedAt: d.u32,
  unfinishedAt: d.u32,
  /** Whether a begin event has been posted for the ids `a` and `b`, and no end event yet. */
  isReported: d.u32,
  a: d.u32,
  b: d.u32,
  /** For users' kernels: whether they touched in the last step, its hits' impulse, and the next touch of each body. */
  touchedLastStep: d.u32,
  stepImpulse: d.f32,
  next: d.arrayOf(d.u32, 2),
  /** As in `Event`, for the last report. */
  children: d.vec2u,
  sensorChildren: d.u32,
  /** With `point`, a `Location`; as in the next two records. */
  remainder: d.vec3f,
});

/** An event of one pair of parts or triangles, or of a joint. The host merges those of the same two bodies. */
export const Event = d.struct({
  point: d.vec3f,
  kind: d.u32,
  normal: d.vec3f,
  impulse: d.f32,
  a: d.u32,
  b: d.u32,
  passStamp: d.u32,
  /** Bit 0 if a's child is a sensor on a body that is not one, and bit 1 if b's is. Each such child has its own events. */
  sensorChildren: d.u32,
  children: d.vec2u,
  remainder: d.vec3f,
});
export type Event = d.Infer<typeof Event>;

/** A contact of the last step, as users see it. */
export const Report = d.struct({
  point: d.vec3f,
  a: d.u32,
  normal: d.vec3f,
  b: d.u32,
  childA: d.u32,
  childB: d.u32,
  depth: d.f32,
  force: d.f32,
  remainder: d.vec3f,
});
export type Report = d.Infer<typeof Report>;
