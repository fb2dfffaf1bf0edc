import { d, std } from 'typegpu';
import { kindOf } from '../bodies/traits.ts';
import { buffers } from '../buffers.ts';
import { FAR, Routine } from '../constants.ts';
import { kernel, type Kernel } from '../kernel.ts';
import { compose, conjugate, rotate, unrotate } from '../math/quaternion.ts';
import { ballBall } from '../narrowphase/ball-ball.ts';
import { ballBox } from '../narrowphase/ball-box.ts';
import { boxBoxExact } from '../narrowphase/box-distance.ts';
import { curved } from '../narrowphase/curved.ts';
import { comesFirst, Encounter, routineFor, sizeAgainst, type Meeting } from '../narrowphase/encounter.ts';
import { Collision } from '../schemas.ts';

/** One query, whose shapes are two neighbouring probes. Only the kernel of its routine writes its answer. */
function collideWith(meet: (encounter: Encounter) => Meeting, routine: number): Kernel {
  return kernel((index) => {
    'use gpu';
    const first = buffers.$.probes[2 * index];
    const second = buffers.$.probes[2 * index + 1];
    const inOrder = comesFirst(first.flags, first.radius, second.flags, second.radius);
    const a = buffers.$.probes[2 * index + d.u32(!inOrder)];
    const b = buffers.$.probes[2 * index + d.u32(inOrder)];
    if (routineFor(a.flags, b.flags) !== routine) return;
    const meeting = meet(
      Encounter({
        offset: unrotate(b.rotation, a.position - b.position),
        turn: compose(conjugate(b.rotation), a.rotation),
        sizeA: sizeAgainst(a.size, b.flags),
        sizeB: sizeAgainst(b.size, b.flags),
        kindB: kindOf(b.flags),
        approach: unrotate(b.rotation, a.velocity - b.velocity),
        reach: FAR / 4,
        // Only enough to settle ties that rounding would.
        faceBias: 2e-6 * (a.radius + b.radius),
        flatCosine: 2,
      }),
    );
    const normal = rotate(b.rotation, meeting.normal);
    const onA = a.position + rotate(b.rotation, meeting.points[0].xyz);
    const onB = onA + normal * meeting.gap;
    buffers.$.collisions[index] = Collision({
      normal: std.select(std.neg(normal), normal, inOrder),
      depth: -meeting.gap,
      pointA: std.select(onB, onA, inOrder),
      pointB: std.select(onA, onB, inOrder),
    });
  });
}

export const collideBallBall = collideWith(ballBall, Routine.ballBall);
export const collideBallBox = collideWith(ballBox, Routine.ballBox);
export const collideBoxBox = collideWith(boxBoxExact, Routine.boxBox);
export const collideCurved = collideWith(curved, Routine.curved);
