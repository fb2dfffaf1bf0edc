import { d, std } from 'typegpu';
import { isPresent, kindOf } from '../core/bodies/flags.ts';
import { CONVEXES, isAmong, Kind, kindsWhere, SOLIDS } from './registry.ts';

const BALLS = kindsWhere(CONVEXES, ({ family }) => family === 'ball');
const SMOOTH = BALLS | kindsWhere(CONVEXES, ({ family }) => family === 'smooth');
const CURVED = kindsWhere(CONVEXES, ({ family }) => family !== 'polytope');
const ROUNDED = kindsWhere(CONVEXES, (definition) => definition.isRounded);
const STORED_ROUNDING = kindsWhere(CONVEXES, (definition) => definition.storesRounding === true);
const HULLS = (1 << Kind.hull) | (1 << Kind.roundedHull);
const ROUND = kindsWhere(CONVEXES, (definition) => definition.isRound === true);
const SCENERY = (1 << Kind.mesh) | (1 << Kind.plane);
const FILLING = kindsWhere(SOLIDS, (definition) => definition.fillsSize);

/** A ball or an ellipsoid. */
export function isSmooth(kind: number): boolean {
  'use gpu';
  return isAmong(kind, SMOOTH);
}

/** Meshes and compounds count too. */
export function isPolytope(kind: number): boolean {
  'use gpu';
  return !isAmong(kind, CURVED);
}

export function isRounded(kind: number): boolean {
  'use gpu';
  return isAmong(kind, ROUNDED);
}

export function isRound(kind: number): boolean {
  'use gpu';
  return isAmong(kind, ROUND);
}

export function storesRounding(kind: number): boolean {
  'use gpu';
  return isAmong(kind, STORED_ROUNDING);
}

/** Whether its core is a stored hull. */
export function isHull(kind: number): boolean {
  'use gpu';
  return isAmong(kind, HULLS);
}

/** A mesh or a plane. It is always B of a pair, and two of them never meet. */
export function isScenery(kind: number): boolean {
  'use gpu';
  return isAmong(kind, SCENERY);
}

export function hasEdges(kind: number): boolean {
  'use gpu';
  return !isAmong(kind, SMOOTH | ROUNDED);
}

export function fillsSize(kind: number): boolean {
  'use gpu';
  return isAmong(kind, FILLING);
}

export function isCompound(flags: number): boolean {
  'use gpu';
  return kindOf(flags) === Kind.compound;
}

/** Whether a slot has a shape of its own, for queries to meet. A compound has only its parts. */
export function collides(flags: number): boolean {
  'use gpu';
  return isPresent(flags) && !isCompound(flags);
}

/** A point or a sphere. */
export function isBall(flags: number): boolean {
  'use gpu';
  return isAmong(kindOf(flags), BALLS);
}

/** How far a rotation of one radian can move a body's surface. */
export function swingRadius(flags: number, radius: number): number {
  'use gpu';
  return std.select(radius, d.f32(0), isBall(flags));
}
