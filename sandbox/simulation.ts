import { DebugView, type DebugLayers } from 'scree/three';
import type { Trial } from '../scenes/definition.ts';
import { Clock, type Transport } from './clock.ts';
import type { Exhibit } from './exhibit.ts';
import type { Entry } from './gallery.ts';
import { Inspector } from './inspector.ts';
import { addMeters } from './meters.ts';
import { Picture } from './picture.ts';
import { addPointer } from './pointer.ts';
import { addWalker } from './walker.ts';

const LAYERS: Record<keyof DebugLayers, string> = {
  colliders: 'Colliders',
  contacts: 'Contacts',
  joints: 'Joints',
  bounds: 'Bounds',
  cells: 'Grid cells',
};

export interface Simulation {
  readonly clock: Clock;
  readonly inspector: Inspector;
}

/** Runs and draws an exhibit's world, with the tools for looking into it. */
export function simulate(exhibit: Exhibit, entry: Entry, { scene, hero }: Trial, transport: Transport): Simulation {
  const { world, panel, root } = exhibit;
  const clock = new Clock(exhibit, transport);
  const picture = new Picture(exhibit, entry);
  const inspector = new Inspector(exhibit);
  // Nothing else shows a string.
  const debug = new DebugView(world, { joints: scene.joints?.some(({ type }) => type === 'distance') ?? false });
  const folder = panel.addFolder('Debug drawing');
  for (const [layer, label] of Object.entries(LAYERS)) folder.add(debug.show, layer as keyof DebugLayers).name(label);
  folder
    .add(debug.material, 'depthTest')
    .name('Hidden by bodies')
    .onChange(() => (debug.material.needsUpdate = true));
  root.add(Object.assign(debug, { renderOrder: 1 }));
  exhibit.onEnd(() => debug.dispose());
  exhibit.onFrame(() => {
    inspector.update(clock.share);
    picture.update(clock.share);
    debug.update();
  });
  addPointer(exhibit, inspector);
  addMeters(exhibit, clock);
  if (hero !== undefined) addWalker(exhibit, clock, world.bodiesIn()[hero]);
  return { clock, inspector };
}
