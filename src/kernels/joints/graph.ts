import { d, std } from 'typegpu';
import { hasFlag } from '../bodies/traits.ts';
import { buffers } from '../buffers.ts';
import { Counter, DORMANT, EventKind, FAR, Flag, LinkTag, NONE, Plan } from '../constants.ts';
import { counter, moment, setCounter } from '../counters.ts';
import { post } from '../events/post.ts';
import { Event } from '../events/schemas.ts';
import { kernel } from '../kernel.ts';
import { EXCUSED, SENSOR, WINDOW_OPEN } from '../narrowphase/classify.ts';
import { link, Verdict } from '../sleep/islands.ts';
import { wakeEither } from '../sleep/wake.ts';
import { isActing } from './prepare.ts';

/** Runs once, at the start of a pass. */
export const startJoints = kernel(() => {
  'use gpu';
  const isStirred = d.u32(counter(Counter.stirredBodies) > 0);
  for (let word = d.u32(0); word <= Plan.linkCount; word++)
    setCounter(Counter.strandStarts + word, buffers.$.jointPlan[word] * isStirred);
  setCounter(
    Counter.rejoined,
    counter(Counter.jointBroke) | d.u32(counter(Counter.planSeen) !== buffers.$.params.planVersion),
  );
  setCounter(Counter.jointBroke, 0);
  setCounter(Counter.planSeen, buffers.$.params.planVersion);
});

function jointAt(at: number): number {
  'use gpu';
  return buffers.$.jointPlan[Plan.links + at] & LinkTag.joint;
}

/** The plan's index lists the joints whose bodies do not collide, by their lower slot and then their higher. */
function endsAt(at: number): d.v2u {
  'use gpu';
  const spec = buffers.$.jointSpecs[buffers.$.jointPlan[buffers.$.jointPlan[Plan.indexAt] + at]];
  return d.vec2u(std.min(spec.a, spec.b), std.max(spec.a, spec.b));
}

function areJoined(ends: d.v2u): boolean {
  'use gpu';
  const count = buffers.$.jointPlan[Plan.indexCount];
  let at = d.u32(0);
  for (let end = d.u32(count); at < end;) {
    const middle = (at + end) >>> 1;
    const found = endsAt(middle);
    if (std.select(found.x < ends.x, found.y < ends.y, found.x === ends.x)) at = middle + 1;
    else end = middle;
  }
  for (; at < count && std.allEq(endsAt(at), ends); at++) {
    if (buffers.$.joints[buffers.$.jointPlan[buffers.$.jointPlan[Plan.indexAt] + at]].broken === 0) return true;
  }
  return false;
}

/** One pair, if it is new or the joints have changed: notes whether a joint keeps it from colliding. */
export const excusePairs = kernel((index) => {
  'use gpu';
  const pair = buffers.$.pairs[index];
  if (counter(Counter.rejoined) === 0 && (buffers.$.keys[index] === DORMANT || pair.gap > -FAR / 2)) return;
  if (pair.a === NONE || hasFlag(pair.state, WINDOW_OPEN | SENSOR)) return;
  const areJointed = hasFlag(buffers.$.bodies[pair.ownerA].flags & buffers.$.bodies[pair.ownerB].flags, Flag.jointed);
  const isExcused =
    areJointed && areJoined(d.vec2u(std.min(pair.ownerA, pair.ownerB), std.max(pair.ownerA, pair.ownerB)));
  if (isExcused === hasFlag(pair.state, EXCUSED)) return;
  pair.state = d.u32(isExcused) * EXCUSED;
  pair.gap = -FAR / 4;
});

/** One link. */
export const rouseJoints = kernel((at) => {
  'use gpu';
  const spec = buffers.$.jointSpecs[jointAt(at)];
  if (spec.a !== NONE && buffers.$.joints[jointAt(at)].broken === 0) wakeEither(spec.a, spec.b);
});

/** One link: joins its bodies' islands. */
export const linkJoints = kernel((at) => {
  'use gpu';
  const spec = buffers.$.jointSpecs[jointAt(at)];
  const bits = Verdict.held + d.u32(spec.drive.speed !== 0 && spec.drive.strength > 0) * Verdict.driven;
  if (isActing(jointAt(at))) link(std.select(spec.a, spec.b, spec.a === NONE), spec.b, bits);
});

/** One link: posts that its joint has just broken. It runs to count, and then to write. */
export const postBreaks = kernel((at, writes) => {
  'use gpu';
  const joint = buffers.$.joints[jointAt(at)];
  if (joint.broken !== 1) return;
  const id = buffers.$.jointSpecs[jointAt(at)].id;
  post(
    Event({ point: d.vec3f(), kind: EventKind.break, normal: d.vec3f(), impulse: 0, a: 0, b: id, moment: moment() }),
    writes,
  );
  joint.broken += writes;
});
