import { d } from 'typegpu';
import { locationOf, moved } from '../../core/bodies/locations.ts';
import { NONE } from '../../core/constants.ts';
import { passStamp } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { Core } from '../../core/state.ts';
import { framedJointOf } from '../../dynamics/joints/report.ts';
import { Joints } from '../../dynamics/joints/state.ts';
import { EventKind } from './constants.ts';
import { post } from './post.ts';
import { Event } from './schemas.ts';

/** One joint: posts an event if it has just broken, with its force for the normal. Runs twice: to count, and then to write. */
export const postBreaks = kernel((index, writes) => {
  'use gpu';
  const joint = Joints.$.joints[index];
  if (joint.link === NONE || joint.broken !== 1) return;
  const framed = framedJointOf(index);
  const anchor = moved(
    locationOf(Joints.$.jointSpecs[framed].b),
    Joints.$.links[Joints.$.joints[framed].link].frameB.position,
  );
  post(
    Event({
      point: anchor.position,
      kind: EventKind.break,
      normal: Joints.$.links[joint.link].breakLoad * Core.$.params.massUnit,
      impulse: 0,
      a: 0,
      b: Joints.$.jointSpecs[index].id,
      passStamp: passStamp(),
      sensorChildren: 0,
      children: d.vec2u(),
      remainder: anchor.remainder,
    }),
    writes,
  );
  joint.broken += writes;
});
