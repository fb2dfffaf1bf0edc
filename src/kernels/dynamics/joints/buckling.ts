/**
 * How stiff the welds on loops must be to keep a wall upright. A column of n bodies, on torsion springs k, buckles under
 * its own weight when its base's thrust times n² is 7.84 k (Greenhill, "Determination of the Greatest Height Consistent
 * with Stability", 1881). A weld's thrust is its force's dot product with the offset between its bodies.
 */
import { d, std } from 'typegpu';
import { directionOr, perpendicular, TINY } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import {
  LEVEL_SINE,
  OWN_THRUST_SHARE,
  TOP_LOAD_FACTOR,
  WELD_BUCKLING_LOAD,
  WELD_STIFFNESS,
} from '../../core/tolerances.ts';
import { isMovable, turnUnder } from './ends.ts';
import { formOf, isWeld } from './forms.ts';
import { slotOf } from './lists.ts';
import { Joints } from './state.ts';

/** Whether it is a weld on a loop, between two bodies that can move. */
export function mayBuckle(index: number): boolean {
  'use gpu';
  const records = Joints.$.links[index].records;
  return (
    isWeld(formOf(index)) &&
    Joints.$.jointSpecs[slotOf(index)].valence > 0 &&
    isMovable(records.x) &&
    isMovable(records.y)
  );
}

/** The acceleration of a weld's b by gravity and other external forces. */
function fallOf(index: number): d.v3f {
  'use gpu';
  return Core.$.substepStates[Joints.$.links[index].slots.y].externalDelta.linear / Core.$.params.substep;
}

/** How far b is above a. It is 0 if they are nearly level, or a height could go back and forth between them for ever. */
function riseOf(index: number): number {
  'use gpu';
  const offset = Joints.$.links[index].offset;
  const rise = -std.dot(offset, directionOr(fallOf(index), d.vec3f()));
  return std.select(0, rise, std.abs(rise) > LEVEL_SINE * std.length(offset));
}

/** Hands a weld's estimates to the body at one of its ends. No other invocation may be writing that body. */
export function tellBody(index: number, end: number): void {
  'use gpu';
  const joint = Joints.$.joints[slotOf(index)];
  const body = Joints.$.jointedBodies[Joints.$.links[index].records[end]];
  body.thrusts += d.vec2f(joint.meanThrust, 1);
  body.height = std.max(body.height, joint.height * (1 - 2 * d.f32(end)));
  body.course = std.max(body.course, std.abs(riseOf(index)));
}

/**
 * The thrust through a whole body near this weld, given its own. Buckling bends many bodies together, so stress that a blow
 * has locked in, with tension beside compression, does not cause it. Each pass averages over one more neighbour.
 */
function thrustAround(index: number, own: number): number {
  'use gpu';
  const a = Joints.$.jointedBodies[Joints.$.links[index].records.x].thrusts;
  const b = Joints.$.jointedBodies[Joints.$.links[index].records.y].thrusts;
  const mean = std.mix((a.x + b.x) / (a.y + b.y), own, OWN_THRUST_SHARE);
  Joints.$.joints[slotOf(index)].meanThrust = mean;
  return (mean * std.max(std.max(a.y, b.y), 2)) / 2;
}

/** How far the welded bodies rise above this weld's. Each pass carries that one weld further down. */
function heightAbove(index: number): number {
  'use gpu';
  const link = Joints.$.links[index];
  const a = Joints.$.jointedBodies[link.records.x].height;
  const b = Joints.$.jointedBodies[link.records.y].height;
  const rise = riseOf(index);
  const height = rise + std.sign(rise) * std.select(a, b, rise > 0);
  Joints.$.joints[slotOf(index)].height = height;
  return std.max(std.abs(height), std.max(a, b));
}

/** The most that a weld turns under a unit torque across a unit direction. */
function bendingAcross(index: number, direction: d.v3f): number {
  'use gpu';
  const u = perpendicular(direction);
  const v = std.cross(direction, u);
  const turnU = turnUnder(index, u);
  const along = d.vec2f(std.dot(turnU, u), std.dot(turnUnder(index, v), v));
  return (along.x + along.y) / 2 + std.length(d.vec2f((along.x - along.y) / 2, std.dot(turnU, v)));
}

/**
 * As a factor on stiffness. The column is as tall as its load suggests, but no taller than `TOP_LOAD_FACTOR` allows. It
 * also updates the weld's estimates, so it is called once a pass.
 */
export function needForBuckling(index: number): number {
  'use gpu';
  const link = Joints.$.links[index];
  const a = Joints.$.jointedBodies[link.records.x];
  const b = Joints.$.jointedBodies[link.records.y];
  const force = link.impulse.linear / link.substep;
  const own = std.dot(force, link.offset);
  const around = thrustAround(index, own);
  const height = heightAbove(index);
  const thrust = std.min(own, around);
  if (std.min(thrust, height) <= 0) return 0;
  const borne = (around * std.min(a.inverseMass, b.inverseMass)) / std.max(std.length(fallOf(index)), TINY);
  const bodies = std.min(std.min(borne, TOP_LOAD_FACTOR * height) / std.max(std.max(a.course, b.course), TINY), 1e3);
  const compliance = bendingAcross(index, directionOr(force, d.vec3f(0, 1, 0))) / (WELD_STIFFNESS * link.stiffness);
  return (thrust * bodies * bodies * compliance * Core.$.params.substep * Core.$.params.substep) / WELD_BUCKLING_LOAD;
}
