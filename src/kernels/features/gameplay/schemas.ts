import { d } from 'typegpu';
import { SpatialVector } from '../../core/math/spatial.ts';
import { Frame } from '../../core/schemas.ts';
import { Push } from '../pushes/state.ts';

/** What a character stood on after its last move. `body` is 0 if there was nothing. */
export const Ground = d.struct({ normal: d.vec3f, body: d.u32, velocity: d.vec3f });

/** A body as users' kernels see it, and what they ask for. Nothing else changes while one runs. */
export const Actor = d.struct({
  actorPosition: d.vec3f,
  /** The first of its touches, as twice the pair's slot plus its side; or `NONE`. */
  touch: d.atomic(d.u32),
  actorRotation: d.vec4f,
  actorVelocity: d.vec3f,
  /** `Action` bits. These, `staged`, the load and the impulse are cleared once they have been applied. */
  actions: d.u32,
  actorSpin: d.vec3f,
  /** A bit for each of the kernel's stores in which it has set its data. */
  staged: d.u32,
  load: SpatialVector,
  impulse: SpatialVector,
  newVelocity: SpatialVector,
  newPose: Frame,
  spawnPose: Frame,
  spawnVelocity: d.vec3f,
  /** Where the records that it appends wait, and their words. */
  appendAt: d.u32,
  characterStride: d.vec3f,
  characterCrouch: d.f32,
  vehicleControls: d.vec3f,
  appended: d.u32,
  characterGround: Ground,
  /** What other bodies give it, as in a `Push`. */
  ...Push.propTypes,
  /** 1 if a contact of its own has been dropped in this pass. */
  hasDropped: d.atomic(d.u32),
  /** For the joint with this slot: its id, and its motor's speed and position as `orderedBits`, or 0. */
  motorCommand: d.arrayOf(d.atomic(d.u32), 3),
});

export const Action = {
  push: 1,
  velocity: 2,
  spin: 4,
  spawn: 8,
  remove: 16,
  pose: 32,
  target: 64,
  refused: 128,
  walk: 256,
  crouch: 512,
  drive: 1024,
} as const;

/** A contact that is about to be solved. `normal` points from a to b, and `depth` is negative while they are apart. */
export const PendingContact = d.struct({
  point: d.vec3f,
  a: d.u32,
  normal: d.vec3f,
  b: d.u32,
  childA: d.u32,
  childB: d.u32,
  depth: d.f32,
  friction: d.f32,
  restitution: d.f32,
});
export type PendingContact = d.Infer<typeof PendingContact>;

/** By a pair's slot. `groups` are those of its two shapes, or 0 if it has no contact. `changes` has `ContactChange` bits. */
export const ContactEdit = d.struct({ contact: PendingContact, groups: d.vec2u, changes: d.u32 });

export const ContactChange = { drop: 1, friction: 2, restitution: 4 } as const;
