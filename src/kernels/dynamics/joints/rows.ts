/**
 * The joints' constraint rows. Every kind is a selection of up to six scalar rows of one generic joint, as in Bullet's
 * btGeneric6DofConstraint and Rapier's GenericJoint. The last row is the free coordinate, which limits, springs and
 * motors act on (drive.ts).
 *
 *   kind       rows 0-2   rows 3-4           row 5
 *   fixed      linear     angular            angular, locked
 *   hinge      linear     angular            twist about x
 *   ball       linear     swing limit (4)    twist about x
 *   slider     angular    linear             linear along x
 *   distance   none       none               linear, along the line between the anchors
 *
 * p and n are the previous and next body of the chain, e is an axis of p's joint frame, and both arms r reach to n's
 * anchor. With Δ the vector from p's anchor to n's, θ the rotation between the frames, and h the substep:
 *
 *   linear    C = e · Δ    J = [−e, −rp × e, e, rn × e]    b = −(h / 2) e · (ωn × (ωn × rn) − ωp × (ωp × rp + 2 u))
 *   angular   C = e · θ    J = [0, −e, 0, e]               b = −(h / 2) e · (ωn × ωp)
 *
 * Here u = vn + ωn × rn − vp − ωp × rp. For a hinge θ = xp × xn, which leaves the twist free. The target speed b
 * cancels the centripetal and Coriolis terms over half a substep, so that a swing follows its arc and keeps its energy,
 * where b = 0 would lose some in every substep. The position correction is −JOINT_CORRECTION C, clamped. The effective
 * masses come from the elimination in solve.ts.
 */
import { tgpu, d, std } from 'typegpu';
import { FAR } from '../../core/constants.ts';
import { axesOf, compose, rotate, rotationBy, smallTurn } from '../../core/math/quaternion.ts';
import { directionOr, squared } from '../../core/math/vector.ts';
import { Motion } from '../../core/schemas.ts';
import { Core } from '../../core/state.ts';
import { substepLength } from '../../core/substeps.ts';
import { ATAN2_BIAS, JOINT_CORRECTION, MAX_FORESEEN_TURN, MAX_JOINT_TURN, MIN_DIVISOR } from '../../core/tolerances.ts';
import { JointKind } from './constants.ts';
import { twistOf } from './geometry.ts';
import type { LinkBody } from './schemas.ts';
import { Joints } from './state.ts';

const INVERSE_TURN_SQUARED = 1 / MAX_FORESEEN_TURN / MAX_FORESEEN_TURN;

export const ROWS = 6;
export const SWING = 4;
export const FREE = 5;

/**
 * One constraint row: its axis, the allowed range of J v, and its position correction. Unused if both axes are zero.
 */
const Constraint = d.struct({ linear: d.vec3f, angular: d.vec3f, range: d.vec2f, correction: d.f32 });

/** A link's rows in this substep, their lever arms, and its free coordinate. */
const Constraints = d.struct({ rows: d.arrayOf(Constraint, ROWS), armP: d.vec3f, armN: d.vec3f, position: d.f32 });

/**
 * Fades the second-order terms out as the rotation per substep grows, so that a fast spin loses energy, never gains it.
 */
function secondOrderWeight(rateSquared: number): number {
  'use gpu';
  return std.max(1 - rateSquared * substepLength() * substepLength() * INVERSE_TURN_SQUARED, 0);
}

/** A body's displacement so far in the step, and its unconstrained velocity at the start of the substep. */
function motionOf(end: LinkBody): Motion {
  'use gpu';
  const motion = Core.$.motions[end.slot];
  const before = Core.$.substepStates[end.slot].unconstrained;
  return Motion({
    velocity: before.linear * end.isBody,
    spin: before.angular * (end.isBody * secondOrderWeight(squared(before.angular))),
    shift: motion.shift * end.isBody,
    turn: motion.turn * end.isBody,
  });
}

/** The position correction for an error, at most `most` in size. */
function correctionOf(error: number, most: number): number {
  'use gpu';
  return std.clamp(error * -JOINT_CORRECTION, -most, most);
}

/** A speculative limit. xy: the range of speeds that stays within it for this substep. z: the position correction. */
function limitOf(position: number, limits: d.v2f, most: number): d.v3f {
  'use gpu';
  const inside = std.clamp(position, limits.x, limits.y);
  return d.vec3f((limits - d.vec2f(inside)) * (1 / substepLength()), correctionOf(position - inside, most));
}

/** Builds a link's rows at the bodies' current poses. */
export function constraintsOf(at: number): d.Infer<typeof Constraints> {
  'use gpu';
  const link = Joints.$.links[at];
  const half = substepLength() / 2;
  const p = motionOf(link.p);
  const n = motionOf(link.n);
  const turnP = rotationBy(p.turn);
  const turnN = rotationBy(n.turn);
  const frameP = compose(turnP, link.p.rotation);
  const frameN = compose(turnN, link.n.rotation);
  const axes = axesOf(frameP);
  const axisN = axesOf(frameN).columns[0];
  const ownArm = rotate(turnP, link.p.arm);
  const armN = rotate(turnN, link.n.arm);
  const apart = link.offset + (n.shift - p.shift) + (armN - ownArm);
  const armP = ownArm + apart;
  const centripetalN = std.cross(n.spin, std.cross(n.spin, armN));
  const relativeVelocity = n.velocity + std.cross(n.spin, armN) - p.velocity - std.cross(p.spin, armP);
  const linearBias = (centripetalN - std.cross(p.spin, std.cross(p.spin, armP) + relativeVelocity * 2)) * half;
  const angularBias = std.cross(n.spin, p.spin) * half;

  const kind = link.kind;
  const isSlider = kind === JointKind.slider;
  const tilt = std.cross(axes.columns[0], axisN);
  const angularError = std.select(smallTurn(frameP, frameN), tilt, kind === JointKind.hinge);
  const maxCorrection = MAX_JOINT_TURN * (std.length(armP) + std.length(armN) + std.length(apart));
  const constraints = Constraints();
  constraints.armP = d.vec3f(armP);
  constraints.armN = d.vec3f(armN);
  for (const k of tgpu.unroll(std.range(ROWS))) {
    // Rows 3 to 5 take y, z, x, so that the free axis comes last.
    const axis = axes.columns[k < 3 ? k : (k + 1) % 3];
    const isLinear = k < 3 ? !isSlider : isSlider;
    const isUsed = kind !== JointKind.none && kind !== JointKind.distance && (k < 3 ? true : kind !== JointKind.ball);
    const speed = -std.dot(std.select(angularBias, linearBias, isLinear), axis);
    const correction = correctionOf(
      std.dot(std.select(angularError, apart, isLinear), axis),
      std.select(MAX_JOINT_TURN, maxCorrection, isLinear),
    );
    constraints.rows[k] = Constraint({
      linear: axis * d.f32(isUsed && isLinear),
      angular: axis * d.f32(isUsed && !isLinear),
      range: d.vec2f(speed),
      correction,
    });
  }

  const drive = link.drive;
  const free = Constraint({ linear: d.vec3f(), angular: d.vec3f(), range: d.vec2f(), correction: 0 });
  let freeBias = d.f32(0);
  if (kind === JointKind.hinge || kind === JointKind.ball) {
    const cosine = std.dot(axes.columns[0], axisN);
    constraints.position = twistOf(frameP, frameN, link.position);
    free.angular = (axes.columns[0] + axisN) / std.max(1 + cosine, 0.1);
    if (kind === JointKind.ball && drive.swing < FAR / 2) {
      constraints.rows[SWING].angular = directionOr(tilt, d.vec3f());
      const limit = limitOf(
        std.atan2(std.length(tilt), cosine + ATAN2_BIAS),
        d.vec2f(-FAR, drive.swing),
        d.f32(MAX_JOINT_TURN),
      );
      constraints.rows[SWING].range = limit.xy;
      constraints.rows[SWING].correction = limit.z;
    }
  } else if (isSlider) {
    constraints.position = std.dot(apart, axes.columns[0]);
    free.linear = d.vec3f(axes.columns[0]);
    freeBias = std.dot(linearBias, free.linear);
  } else if (kind === JointKind.distance) {
    const separationRate = relativeVelocity + std.cross(p.spin, apart);
    constraints.position = std.length(apart);
    free.linear = directionOr(apart, axes.columns[0]);
    const rate = squared(std.cross(separationRate, free.linear)) / std.max(squared(apart), MIN_DIVISOR);
    const across = rate * constraints.position * secondOrderWeight(rate);
    freeBias = (std.dot(centripetalN - std.cross(p.spin, std.cross(p.spin, ownArm)), free.linear) + across) * half;
  }
  if (kind !== JointKind.fixed) {
    const isUnconstrained =
      drive.limits.y - drive.limits.x > 1.5 * FAR && drive.maxForce + drive.stiffness + drive.damping === 0;
    const limit = limitOf(
      constraints.position,
      drive.limits,
      std.select(MAX_JOINT_TURN, maxCorrection, kind >= JointKind.slider),
    );
    constraints.rows[FREE] = Constraint({
      linear: free.linear * d.f32(!isUnconstrained),
      angular: free.angular * d.f32(!isUnconstrained),
      range: limit.xy - d.vec2f(freeBias),
      correction: limit.z,
    });
  }
  return constraints;
}
