import { d } from 'typegpu';
import { passStamp } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { jointAt } from '../../dynamics/joints/graph.ts';
import { Joints } from '../../dynamics/joints/state.ts';
import { EventKind } from './constants.ts';
import { post } from './post.ts';
import { Event } from './schemas.ts';

/** One link: posts an event if its joint has just broken. Runs twice: to count, and then to write. */
export const postBreaks = kernel((at, writes) => {
  'use gpu';
  const joint = Joints.$.joints[jointAt(at)];
  if (joint.broken !== 1) return;
  const id = Joints.$.jointSpecs[jointAt(at)].id;
  post(
    Event({
      point: d.vec3f(),
      kind: EventKind.break,
      normal: d.vec3f(),
      impulse: 0,
      a: 0,
      b: id,
      passStamp: passStamp(),
      sensorChildren: 0,
      children: d.vec2u(),
      remainder: d.vec3f(),
    }),
    writes,
  );
  joint.broken += writes;
});
