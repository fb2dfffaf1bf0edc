/** Each scene is defined once, for tests, benchmarks and the command line. */
import type { SceneMaker } from './definition.ts';
import { gas } from './gas.ts';
import { boxPile, ellipsoidPile, mixedPile, spherePile } from './piles.ts';
import { pyramids } from './pyramids.ts';

export const SCENES: ReadonlyMap<string, SceneMaker> = new Map([
  ['pile', mixedPile],
  ['gas', gas],
  ['sphere-pile', spherePile],
  ['box-pile', boxPile],
  ['ellipsoid-pile', ellipsoidPile],
  ['pyramids', pyramids],
]);
