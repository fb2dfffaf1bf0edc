/**
 * Jointed bodies turn in every substep, where others turn once a step. A joint's rows and its bodies' inertia then follow
 * a fast spin, and the gyroscopic torque reaches the joints. Every kernel here writes only its own body's records.
 */
import { d, std } from 'typegpu';
import { hasFlag } from '../../core/bodies/flags.ts';
import { inverseInertiaOf } from '../../core/bodies/impulses.ts';
import { lockedResponse } from '../../core/bodies/locks.ts';
import { NONE, Trait } from '../../core/constants.ts';
import { kernel, wideKernel } from '../../core/kernel.ts';
import { axesOf, compose, conjugate, rotate, rotationBy, turnBetween, unrotate } from '../../core/math/quaternion.ts';
import { plusScaled, SpatialVector } from '../../core/math/spatial.ts';
import { alongAxes, Symmetric } from '../../core/math/symmetric.ts';
import { largest, middleOf, smallest, squared } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { bodySkipsSubstep, substepLengthOf } from '../../core/substeps.ts';
import {
  MAX_INERTIA_CONTRAST,
  MAX_INERTIA_DRIFT,
  MAX_MIDPOINT_TURN,
  MIN_TOUCHING_INERTIA_SCALE,
  ROUNDING_COMPLIANCE,
} from '../../core/tolerances.ts';
import { isFree } from '../graph/colouring.ts';
import { Articulation, Place } from '../joints/constants.ts';
import { arcOf, inertiaScaleFor, pin } from '../joints/ends.ts';
import { Articulated } from '../joints/schemas.ts';
import { Joints } from '../joints/state.ts';
import { isHeldBack, isJointed } from '../joints/supports.ts';
import { rotateFreely, RotationState } from './free-rotation.ts';

/** Values of `SubstepState.gyroscope.w`, for a body whose inertia turns with it in each substep, or only at the end. */
const Turning = { withInertia: -1, withoutInertia: -2 } as const;

/**
 * With a lock or an infinite moment, a body's rotation is left to the step. Its contacts hold its inertia fixed, so if it
 * tumbles against something, joints that took another would feed it energy.
 */
function turningOf(slot: number): number {
  'use gpu';
  const body = Core.$.bodies[slot];
  const moments = body.inverseInertia;
  if (smallest(moments) === 0 || hasFlag(body.traits, Trait.rotationLocks)) return d.f32(0);
  const contrasts = std.abs(moments.yzx - moments.zxy) / std.sqrt(moments.yzx) / std.sqrt(moments.zxy);
  const drift = std.length(unrotate(body.rotation, Core.$.motions[slot].spin) * contrasts) * Core.$.params.timeStep;
  const isSteady = drift < MAX_INERTIA_DRIFT && largest(contrasts) < MAX_INERTIA_CONTRAST;
  return std.select(d.f32(Turning.withoutInertia), d.f32(Turning.withInertia), isSteady || isFree(slot));
}

function turnsInSubsteps(slot: number): boolean {
  'use gpu';
  return Core.$.substepStates[slot].gyroscope.w === Turning.withInertia;
}

function precesses(slot: number): boolean {
  'use gpu';
  return (
    turnsInSubsteps(slot) && largest(Core.$.bodies[slot].inverseInertia) > smallest(Core.$.bodies[slot].inverseInertia)
  );
}

/** Euler's equations, over half a substep. All is along the body's own axes. */
function leadOf(slot: number, spin: d.v3f): d.v3f {
  'use gpu';
  const inverseInertia = Core.$.bodies[slot].inverseInertia;
  return std.cross(spin / inverseInertia, spin) * inverseInertia * (substepLengthOf(slot) / 2);
}

/**
 * For the tension of the last substep. Contacts turn a body at its true inertia, so a raised one gains energy from them.
 * Near a dead centre a linkage's tension has no bound, so there that is limited.
 */
function inertiaScaleOf(slot: number): number {
  'use gpu';
  const state = Joints.$.jointedBodies[slot + 1];
  const least = std.select(
    d.f32(0),
    MIN_TOUCHING_INERTIA_SCALE,
    hasFlag(state.places, Place.inLinkage) && !isFree(slot),
  );
  return std.max(inertiaScaleFor(state.stableInertia, middleOf(Core.$.bodies[slot].inverseInertia)), least);
}

/** The body's rotation in this step, and its spin, after a substep at `spin`. `turn` is its `Motion.turn` by then. */
function turnedOn(slot: number, spin: d.v3f, turn: d.v3f): RotationState {
  'use gpu';
  const body = Core.$.bodies[slot];
  const state = Joints.$.jointedBodies[slot + 1];
  const substep = substepLengthOf(slot);
  const rotation = compose(state.turned, body.rotation);
  // It includes the position corrections.
  let step = turn - state.turnSeen;
  let from = d.vec4f(state.turned);
  let momentum = d.vec3f();
  if (precesses(slot)) {
    const own = unrotate(rotation, spin);
    // A correction swings a slender body's momentum with it. Otherwise it would tip some onto its long axis.
    const swing = (step - spin * substep) * (1 - middleOf(body.inverseInertia) / largest(body.inverseInertia));
    momentum = rotate(rotationBy(swing), rotate(rotation, own / body.inverseInertia));
    if (squared(spin * substep) < MAX_MIDPOINT_TURN * MAX_MIDPOINT_TURN) {
      step += rotate(rotation, leadOf(slot, own)) * substep;
    } else {
      from = compose(
        rotateFreely(RotationState({ rotation, spin }), body.inverseInertia, substep).rotation,
        conjugate(body.rotation),
      );
      step -= spin * substep;
    }
  }
  const end = RotationState({ rotation: std.normalize(compose(rotationBy(step), from)), spin });
  if (precesses(slot)) {
    const now = compose(end.rotation, body.rotation);
    end.spin = rotate(now, unrotate(now, momentum) * body.inverseInertia);
  }
  // Inertia that is added for its joints' tension must bring no energy with it. A motor's speed is its own to keep.
  const scale = inertiaScaleOf(slot);
  if (scale < state.inertiaScale && state.isDriven === 0) end.spin *= std.sqrt(scale / state.inertiaScale);
  return end;
}

/** Sets what the joints read of a body that has turned by `turned` in this step. */
function present(slot: number, turned: d.v4f, velocity: SpatialVector): void {
  'use gpu';
  const body = Core.$.bodies[slot];
  const state = Joints.$.jointedBodies[slot + 1];
  const rotation = compose(turned, body.rotation);
  let inertia = alongAxes(axesOf(rotation), body.inverseInertia);
  if (!turnsInSubsteps(slot)) inertia = inverseInertiaOf(slot, d.f32(1));
  let lead = d.vec3f();
  if (precesses(slot)) lead = rotate(rotation, leadOf(slot, unrotate(rotation, velocity.angular)));
  const turn = d.vec3f(Core.$.motions[slot].turn);
  const scale = inertiaScaleOf(slot);
  const arc = arcOf(velocity.angular, lead, substepLengthOf(slot));
  state.turned = d.vec4f(turned);
  state.turnSeen = d.vec3f(turn);
  state.inertiaScale = scale;
  state.velocity = d.vec3f(velocity.linear);
  state.chord = arc.chord;
  state.spin = d.vec3f(velocity.angular);
  state.bend = arc.bend;
  state.lead = d.vec3f(arc.lead);
  state.trust = arc.trust;
  state.medianInverseInertia = middleOf(body.inverseInertia) * scale;
  state.articulated[Articulation.free].inverseInertia.angular = Symmetric({
    diagonal: inertia.diagonal * scale,
    offDiagonal: inertia.offDiagonal * scale,
  });
  state.stableInertia = 0;
}

/** The velocity with which a body came into this substep. */
function arrivalOf(slot: number): SpatialVector {
  'use gpu';
  const state = Core.$.substepStates[slot];
  return plusScaled(state.unconstrained, state.externalDelta, d.f32(-1));
}

/** One body, before its joints are warm-started. */
export const resetJointedBodies = kernel((slot) => {
  'use gpu';
  if (!isJointed(slot)) return;
  const state = Joints.$.jointedBodies[slot + 1];
  const body = Core.$.bodies[slot];
  const free = Articulated();
  free.inverseInertia.linear.diagonal = lockedResponse(d.vec3f(body.inverseMass), body.traits);
  state.articulated[Articulation.free] = Articulated(free);
  state.inverseMass = body.inverseMass;
  state.leastCompliance = std.select(
    0,
    ROUNDING_COMPLIANCE * largest(body.inverseInertia),
    smallest(body.inverseInertia) === 0,
  );
  state.lastLink = NONE;
  state.isPinned = 0;
  std.atomicStore(Joints.$.supports[slot + 1].overlaps, 0);
  state.supports = 0;
  state.isDriven = 0;
  state.places = 0;
  std.atomicStore(Joints.$.supports[slot + 1].colours, 0);
  state.stableInertia = 0;
  state.thrusts = d.vec2f();
  state.course = 0;
  state.height = 0;
});

/** One body, at the start of the first substep. */
export const beginJointedBodies = wideKernel((slot) => {
  'use gpu';
  if (!isJointed(slot)) return;
  Core.$.substepStates[slot].gyroscope.w = turningOf(slot);
  present(slot, d.vec4f(0, 0, 0, 1), arrivalOf(slot));
});

/** One body, at the start of each later substep. */
export const turnJointedBodies = wideKernel((slot) => {
  'use gpu';
  if (bodySkipsSubstep(slot) || !isJointed(slot)) return;
  const arrival = arrivalOf(slot);
  const end = turnedOn(slot, arrival.angular, Core.$.motions[slot].turn);
  Core.$.motions[slot].spin += end.spin - arrival.angular;
  Core.$.substepStates[slot].unconstrained.angular += end.spin - arrival.angular;
  present(slot, end.rotation, SpatialVector({ linear: arrival.linear, angular: end.spin }));
});

/** One body, after the last substep. Later kernels take its rotation in the step to be `turn` plus a substep of its spin. */
export const finishJointedBodies = wideKernel((slot) => {
  'use gpu';
  if (!isJointed(slot)) return;
  if (isHeldBack(slot)) pin(slot + 1);
  const state = Core.$.substepStates[slot];
  if (state.gyroscope.w >= 0) return;
  const motion = Core.$.motions[slot];
  const end = turnedOn(slot, motion.spin, motion.turn + motion.spin * Core.$.params.substep);
  // Along its own axes the spin is as the solver had it, and so is the energy.
  if (!turnsInSubsteps(slot)) end.spin = rotate(end.rotation, end.spin);
  const turn = turnBetween(d.vec4f(0, 0, 0, 1), end.rotation);
  motion.spin = d.vec3f(end.spin);
  motion.turn = turn - end.spin * Core.$.params.substep;
  state.gyroscope = d.vec4f(turn, state.gyroscope.w);
});
