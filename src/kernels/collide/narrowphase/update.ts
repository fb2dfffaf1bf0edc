/** The narrow phase of a step, for pairs of convex shapes. */
import { d, std } from 'typegpu';
import { NONE } from '../../core/constants.ts';
import { kernel, wideKernel } from '../../core/kernel.ts';
import { unrotate } from '../../core/math/quaternion.ts';
import { randomInCube } from '../../core/math/random.ts';
import { squared } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { HAS_NORMAL, POINT_COUNT, Routine, SENSOR, SENSOR_OVERLAP } from '../pairs/constants.ts';
import { prefetchCollision } from '../pairs/prefetch.ts';
import { listedPair, stepRoutineFor } from '../pairs/routines.ts';
import { Pairs } from '../pairs/state.ts';
import { cacheFlagsOf, storeManifold } from '../pairs/store.ts';
import { advanceWith, type Method } from './advance.ts';
import { ballBall, lineOfCentres } from './ball-ball.ts';
import { ballBox } from './ball-box.ts';
import { boxBox } from './box-box.ts';
import { withSolidForms } from './closed-forms.ts';
import { convexWith } from './convex.ts';
import { CollisionInput, inputOf } from './input.ts';
import { buildManifold } from './manifold.ts';
import { clippingToPlanes, collidingWithPlanes } from './plane.ts';
import { curvedManifold } from './tipping.ts';

function pairInputOf(index: number): CollisionInput {
  'use gpu';
  return inputOf(index, d.u32(NONE));
}

/** Balls made at one spot each get a pseudo-random normal. With one shared axis, they would separate into a tower. */
function ballInputOf(index: number): CollisionInput {
  'use gpu';
  const input = pairInputOf(index);
  const pair = Pairs.$.pairs[index];
  if (squared(input.offset) + squared(input.approach) === 0)
    input.approach = unrotate(Core.$.bodies[pair.b].rotation, randomInCube(3 * pair.b) - randomInCube(3 * pair.a));
  return input;
}

/** GJK starts from the last step's normal. */
function gjkInputOf(index: number): CollisionInput {
  'use gpu';
  const input = pairInputOf(index);
  if ((Pairs.$.pairs[index].state & POINT_COUNT) > 0) input.previous = index;
  input.guess = lineOfCentres(input);
  if ((Pairs.$.pairs[index].state & HAS_NORMAL) !== 0) input.guess = std.normalize(Pairs.$.manifolds[index].normal);
  return input;
}

interface PairMethod extends Method {
  readonly routine: number;
  readonly begin: (index: number) => CollisionInput;
}

/** Makes the kernel body for one routine. */
function updateWith(method: PairMethod): (at: number, isSensing: number) => void {
  const { routine, begin, maxPoints } = method;
  const usesGjk = method.toManifold !== undefined;
  const advance = advanceWith(method);
  return (at, isSensing) => {
    'use gpu';
    const index = listedPair(at, isSensing);
    const pair = Pairs.$.pairs[index];
    if (isSensing !== 0 && stepRoutineFor(Core.$.bodies[pair.a].flags, Core.$.bodies[pair.b].flags) !== routine) return;
    const start = begin(index);
    const found = advance(index, start, isSensing);
    if (isSensing !== 0) {
      pair.state = SENSOR + found.count * SENSOR_OVERLAP;
      return;
    }
    if (found.count > 0) storeManifold(index, found.contact, found.arm, (pair.state & POINT_COUNT) > 0, maxPoints);
    else if (usesGjk) Pairs.$.manifolds[index].normal = d.vec3f(found.contact.normal);
    pair.state = found.count | cacheFlagsOf(index, found.contact.points[0].w, found.count) | (usesGjk ? HAS_NORMAL : 0);
    pair.offset = d.vec3f(start.offset);
    pair.gap = found.gap;
    pair.turn = d.vec4f(start.turn);
  };
}

/** Each takes one pair of its routine's part of `order`, and writes only that pair and its manifold. */
export const updateBallBall = wideKernel(
  updateWith({ routine: Routine.ballBall, begin: ballInputOf, collide: ballBall, maxPoints: 1 }),
  prefetchCollision,
);
export const updateBallBox = wideKernel(
  updateWith({ routine: Routine.ballBox, begin: pairInputOf, collide: ballBox, maxPoints: 1 }),
  prefetchCollision,
);
export const updateBoxBox = wideKernel(
  updateWith({ routine: Routine.boxBox, begin: pairInputOf, collide: boxBox, maxPoints: 4 }),
  prefetchCollision,
);
export const updateCurved = kernel(
  updateWith({ routine: Routine.curved, begin: pairInputOf, collide: curvedManifold, maxPoints: 4 }),
  prefetchCollision,
);
export const updateConvex = wideKernel(
  updateWith({
    routine: Routine.convex,
    begin: gjkInputOf,
    collide: collidingWithPlanes(withSolidForms(convexWith(false))),
    toManifold: clippingToPlanes(buildManifold),
    maxPoints: 4,
  }),
  prefetchCollision,
);
