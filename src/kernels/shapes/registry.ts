/** Every kind of shape. Their order has no meaning. */
import { d } from 'typegpu';
import { Flag } from '../core/constants.ts';
import { box } from './convex/box.ts';
import { capsule } from './convex/capsule.ts';
import { cylinder } from './convex/cylinder.ts';
import type { ConvexDefinition, SolidDefinition } from './convex/definition.ts';
import { ellipsoid } from './convex/ellipsoid.ts';
import { hull } from './convex/hull.ts';
import { plane } from './convex/plane.ts';
import { revolved } from './convex/revolved.ts';
import { roundedHull } from './convex/rounded-hull.ts';
import { point, sphere } from './convex/sphere.ts';
import { triangle } from './convex/triangle.ts';

export const SOLIDS = {
  point,
  sphere,
  ellipsoid,
  capsule,
  cylinder,
  box,
  hull,
  revolved,
  roundedHull,
  plane,
} satisfies Record<string, SolidDefinition>;
export const CONVEXES = { ...SOLIDS, triangle } satisfies Record<string, ConvexDefinition>;

const NAMES = [...(Object.keys(CONVEXES) as (keyof typeof CONVEXES)[]), 'mesh', 'compound'] as const;
if (NAMES.length > Flag.kind + 1) throw new Error('Flag.kind needs more bits');

export type KindName = (typeof NAMES)[number];

/** Each kind's number, which is in the lowest bits of `Body.flags`. */
export const Kind = Object.fromEntries(NAMES.map((name, at) => [name, at])) as Record<KindName, number>;

export const EVERY_KIND = (1 << NAMES.length) - 1;

/** A bit mask of the kinds whose definitions pass a test. */
export function kindsWhere<Definition>(
  table: Record<string, Definition>,
  test: (definition: Definition) => boolean,
): number {
  return Object.entries(table).reduce((mask, [name, each]) => mask | (Number(test(each)) << Kind[name as KindName]), 0);
}

export function isAmong(kind: number, kinds: number): boolean {
  'use gpu';
  // SIMD has no shift by a count for each lane, so this form lets every test of one kind share the slow part.
  return ((d.u32(1) << kind) & d.u32(kinds)) !== 0;
}
