/** Each scene is defined once, for tests, benchmarks and the command line. */
import type { ScenarioFactory } from './definition.ts';
import { drum, fan, forest, slab, spread, trench } from './awkward.ts';
import { billiards } from './billiards.ts';
import { crowd } from './crowd.ts';
import { drones } from './drones.ts';
import { game } from './game.ts';
import { gas, mixedGas } from './gas.ts';
import { harbour } from './harbour.ts';
import { chains, cradle, ragdolls } from './joints.ts';
import { level } from './level.ts';
import { logs, scan } from './fine-meshes.ts';
import { fountain, hail, runoff } from './particles.ts';
import {
  barrelPile,
  boxPile,
  compoundPile,
  debris,
  ellipsoidPile,
  hullPile,
  mixedPile,
  rockHeap,
  spherePile,
} from './piles.ts';
import { props } from './props.ts';
import { pyramids } from './pyramids.ts';
import { cloud, orbits, plummer } from './space.ts';
import { masonry, net } from './structures.ts';
import { terrain } from './terrain.ts';
import { tiles } from './tiles.ts';
import { dominoes, stairs } from './toppling.ts';
import { town } from './town.ts';
import { traffic } from './traffic.ts';

export const SCENES: ReadonlyMap<string, ScenarioFactory> = new Map([
  ['pile', mixedPile],
  ['gas', gas],
  ['mixed', mixedGas],
  ['sphere-pile', spherePile],
  ['box-pile', boxPile],
  ['ellipsoid-pile', ellipsoidPile],
  ['barrel-pile', barrelPile],
  ['hull-pile', hullPile],
  ['compound-pile', compoundPile],
  ['pyramids', pyramids],
  ['terrain', terrain],
  ['scan', scan],
  ['logs', logs],
  ['rocks', rockHeap],
  ['tiles', tiles],
  ['dominoes', dominoes],
  ['stairs', stairs],
  ['spread', spread],
  ['slab', slab],
  ['drum', drum],
  ['fan', fan],
  ['trench', trench],
  ['town', town],
  ['debris', debris],
  ['forest', forest],
  ['ragdolls', ragdolls],
  ['chains', chains],
  ['net', net],
  ['masonry', masonry],
  ['cradle', cradle],
  ['billiards', billiards],
  ['level', level],
  ['props', props],
  ['crowd', crowd],
  ['traffic', traffic],
  ['harbour', harbour],
  ['game', game],
  ['drones', drones],
  ['cloud', cloud],
  ['orbits', orbits],
  ['plummer', plummer],
  ['hail', hail],
  ['runoff', runoff],
  ['fountain', fountain],
]);
