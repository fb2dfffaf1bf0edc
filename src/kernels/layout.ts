/** Every stage that owns buffers or counters. */
import { Broadphase } from './collide/broadphase/state.ts';
import { Seams } from './collide/pairs/surfaces.ts';
import { Compounds } from './collide/compounds/state.ts';
import { Midphase } from './collide/midphase/state.ts';
import { Pairs } from './collide/pairs/state.ts';
import { layOut } from './core/stage.ts';
import { Core } from './core/state.ts';
import { Ccd } from './dynamics/ccd/state.ts';
import { Clusters } from './dynamics/clusters/state.ts';
import { Contacts } from './dynamics/contacts/state.ts';
import { Graph } from './dynamics/graph/state.ts';
import { Impacts } from './dynamics/impacts/state.ts';
import { Integrate } from './dynamics/integrate/state.ts';
import { Islands } from './dynamics/islands/state.ts';
import { Joints } from './dynamics/joints/state.ts';
import { Blasts } from './features/blasts/state.ts';
import { Fluids } from './features/fluids/state.ts';
import { Characters } from './features/characters/state.ts';
import { Pushes } from './features/pushes/state.ts';
import { Edits } from './features/edits/state.ts';
import { Events } from './features/events/state.ts';
import { Gameplay } from './features/gameplay/state.ts';
import { Gravity } from './features/gravity/state.ts';
import { Particles } from './features/particles/state.ts';
import { Terrain } from './features/terrain/state.ts';
import { Vehicles } from './features/vehicles/state.ts';
import { Queries } from './queries/state.ts';
import { Geometry } from './shapes/storage/state.ts';

export const STAGES = [
  Core,
  Geometry,
  Pairs,
  Broadphase,
  Midphase,
  Compounds,
  Seams,
  Queries,
  Islands,
  Graph,
  Contacts,
  Clusters,
  Impacts,
  Joints,
  Ccd,
  Integrate,
  Edits,
  Events,
  Gravity,
  Particles,
  Pushes,
  Characters,
  Vehicles,
  Fluids,
  Blasts,
  Gameplay,
  Terrain,
];

export const LAYOUT = layOut(STAGES);
