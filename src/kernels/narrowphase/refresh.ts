import { tgpu, d, std } from 'typegpu';
import { kindOf } from '../bodies/traits.ts';
import { buffers } from '../buffers.ts';
import { FAR, Kind } from '../constants.ts';
import { kernel, wideKernel } from '../kernel.ts';
import { compose, conjugate, rotate, rotationBy, unrotate } from '../math/quaternion.ts';
import { smallestOfFour, squared } from '../math/vector.ts';
import { Manifold } from '../schemas.ts';
import { FACE_BIAS_SHARE, FLAT_COSINE, OVERSHOOT_SHARE, REUSE_SHARE } from '../tolerances.ts';
import { ballBall } from './ball-ball.ts';
import { ballBox } from './ball-box.ts';
import { boxBox } from './box-box.ts';
import { marginOf, POINT_COUNT, reachOf, relativePose, REUSABLE, sweepOf } from './classify.ts';
import { curved } from './curved.ts';
import { Encounter, isPoint, Meeting, NO_POINT, sizeAgainst } from './encounter.ts';

const MAX_LOOKS = 4;

/** The two bodies' velocities along B's axes at the start of the step; `linear` is A's relative to B's. */
const Course = d.struct({ linear: d.vec3f, spinA: d.vec3f, spinB: d.vec3f });
type Course = d.Infer<typeof Course>;

function courseOf(a: number, b: number): Course {
  'use gpu';
  const rotation = buffers.$.bodies[b].rotation;
  return Course({
    linear: unrotate(rotation, buffers.$.motions[a].velocity - buffers.$.motions[b].velocity),
    spinA: unrotate(rotation, buffers.$.motions[a].spin),
    spinB: unrotate(rotation, buffers.$.motions[b].spin),
  });
}

function encounterOf(a: number, b: number): Encounter {
  'use gpu';
  const pose = relativePose(a, b);
  const flagsB = buffers.$.bodies[b].flags;
  return Encounter({
    offset: pose.offset,
    turn: pose.turn,
    sizeA: sizeAgainst(buffers.$.bodies[a].size, flagsB),
    sizeB: sizeAgainst(buffers.$.bodies[b].size, flagsB),
    kindB: kindOf(flagsB),
    approach: courseOf(a, b).linear,
    reach: reachOf(a, b),
    faceBias: FACE_BIAS_SHARE * marginOf(a, b),
    flatCosine: FLAT_COSINE,
  });
}

/** How fast the bodies close at a point, given from A's centre. `arm` leads from B's centre to A's. */
function closingSpeed(course: Course, normal: d.v3f, arm: d.v3f, point: d.v3f): number {
  'use gpu';
  return std.dot(normal, course.linear + std.cross(course.spinA, point) - std.cross(course.spinB, arm + point));
}

/** Stores a manifold. Each old point hands its impulse to the nearest new one, so the load survives any reshuffle. */
function keepManifold(index: number, meeting: Meeting, arm: d.v3f, hadPoints: boolean, maxPoints: number): void {
  'use gpu';
  const old = buffers.$.manifolds[index];
  const fresh = Manifold({
    normal: meeting.normal,
    arm,
    points: meeting.points,
    impulses: d.vec4f(),
    grip: d.vec3f(),
    twist: 0,
  });
  if (hadPoints && std.dot(old.normal, meeting.normal) > 0.7) {
    fresh.grip = d.vec3f(old.grip);
    fresh.twist = old.twist;
    if (maxPoints === 1) fresh.impulses.x = old.impulses.x;
    else {
      for (const k of tgpu.unroll(std.range(4))) {
        const distances = d.vec4f();
        for (const j of tgpu.unroll(std.range(4))) {
          const distance = squared(meeting.points[j].xyz - old.points[k].xyz);
          distances[j] = std.select(d.f32(FAR), distance, isPoint(meeting.points[j]));
        }
        const nearest = std.step(distances, d.vec4f(smallestOfFour(distances)));
        fresh.impulses += nearest * (old.impulses[k] / std.dot(nearest, nearest));
      }
    }
  }
  buffers.$.manifolds[index] = Manifold(fresh);
}

/**
 * Makes the kernel body for one routine. A pair that will strike within the step is advanced to that moment and looked
 * at again, so that its normal is the impact's, and a near miss is no contact. Separations are then traced back.
 */
function refreshWith(meet: (encounter: Encounter) => Meeting, maxPoints: 1 | 4): (at: number) => void {
  return (at) => {
    'use gpu';
    const index = buffers.$.order[at];
    const pair = buffers.$.pairs[index];
    const start = encounterOf(pair.a, pair.b);
    const course = courseOf(pair.a, pair.b);
    const margin = marginOf(pair.a, pair.b);
    const isPolyhedron = kindOf(buffers.$.bodies[pair.a].flags) === Kind.box;
    const overshoot = std.select(d.f32(0), OVERSHOOT_SHARE * margin, isPolyhedron);

    const encounter = Encounter(start);
    let meeting = Meeting();
    let arm = d.vec3f(start.offset);
    let turnB = d.vec4f(0, 0, 0, 1);
    let speeds = d.vec4f();
    let time = d.f32(0);
    let gap = d.f32(0);
    for (let look = 1; look <= MAX_LOOKS; look++) {
      meeting = meet(encounter);
      if (look === 1) gap = meeting.gap;
      meeting.normal = rotate(turnB, meeting.normal);
      let wait = d.f32(FAR);
      for (const k of tgpu.unroll(std.range(maxPoints))) {
        const point = d.vec4f(rotate(turnB, meeting.points[k].xyz), meeting.points[k].w);
        meeting.points[k] = d.vec4f(point);
        speeds[k] = closingSpeed(course, meeting.normal, arm, point.xyz);
        if (speeds[k] > 0 && isPoint(point)) wait = std.min(wait, (point.w + overshoot) / speeds[k]);
      }
      const isSlow = wait * sweepOf(pair.a, pair.b) < FACE_BIAS_SHARE * margin * buffers.$.params.timeStep;
      if (look === MAX_LOOKS || isSlow || time + wait > buffers.$.params.timeStep) break;
      time += wait;
      arm = start.offset + course.linear * time;
      turnB = rotationBy(course.spinB * time);
      encounter.offset = unrotate(turnB, arm);
      encounter.turn = compose(conjugate(turnB), compose(rotationBy(course.spinA * time), start.turn));
    }

    let count = d.u32(0);
    for (const k of tgpu.unroll(std.range(4))) {
      if (k < maxPoints && isPoint(meeting.points[k])) {
        const separation = meeting.points[k].w;
        meeting.points[k].w = std.max(separation + speeds[k] * time, std.min(separation, gap));
        count++;
      } else {
        meeting.points[k] = d.vec4f(NO_POINT);
      }
    }
    if (meeting.points[0].w > start.reach && time === 0) count = 0;
    const isReusable = isPolyhedron && sweepOf(pair.a, pair.b) < REUSE_SHARE * margin;
    if (count > 0) keepManifold(index, meeting, arm, (pair.state & POINT_COUNT) > 0, maxPoints);
    pair.state = count | std.select(d.u32(0), d.u32(REUSABLE), isReusable);
    pair.offset = d.vec3f(start.offset);
    pair.gap = gap;
    pair.turn = d.vec4f(start.turn);
  };
}

/** Each takes one pair of its routine's part of `order`, and writes only that pair and its manifold. */
export const refreshBallBall = wideKernel(refreshWith(ballBall, 1));
export const refreshBallBox = wideKernel(refreshWith(ballBox, 1));
export const refreshBoxBox = wideKernel(refreshWith(boxBox, 4));
export const refreshCurved = kernel(refreshWith(curved, 1));
