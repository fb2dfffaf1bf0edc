import { DebugView, type DebugLayers } from 'scree/three';
import type { Scenario } from '../scenes/definition.ts';
import { Stepper, type Playback } from './stepper.ts';
import type { Sample } from './sample.ts';
import type { GalleryEntry } from './gallery.ts';
import { Inspector } from './inspector.ts';
import { addStats } from './stats.ts';
import { WorldRenderer } from './world-renderer.ts';
import { addPointer } from './pointer.ts';
import { addCarController, addCharacterController } from './player-controller.ts';

const LAYERS: Record<keyof DebugLayers, string> = {
  colliders: 'Colliders',
  contacts: 'Contacts',
  joints: 'Joints',
  bounds: 'Bounds',
  cells: 'Grid cells',
};

export interface Simulation {
  readonly stepper: Stepper;
  readonly inspector: Inspector;
}

/** Steps and draws a sample's world, with the inspector, picking, stats and debug drawing. */
export function simulate(
  sample: Sample,
  entry: GalleryEntry,
  { scene, player, playerVehicle }: Scenario,
  playback: Playback,
): Simulation {
  const { world, panel, root } = sample;
  const stepper = new Stepper(sample, playback);
  const renderer = new WorldRenderer(sample, entry);
  const inspector = new Inspector(sample);
  // Distance joints have no mesh, so only debug drawing shows them.
  const debug = new DebugView(world, { joints: scene.joints?.some(({ type }) => type === 'distance') ?? false });
  const folder = panel.addFolder('Debug drawing');
  for (const [layer, label] of Object.entries(LAYERS)) folder.add(debug.show, layer as keyof DebugLayers).name(label);
  folder
    .add(debug.material, 'depthTest')
    .name('Hidden by bodies')
    .onChange(() => (debug.material.needsUpdate = true));
  root.add(Object.assign(debug, { renderOrder: 1 }));
  sample.onDispose(() => debug.dispose());
  sample.onFrame(() => {
    inspector.update(stepper.share);
    renderer.update(stepper.share);
    debug.update();
  });
  addPointer(sample, inspector);
  addStats(sample, stepper);
  if (player !== undefined) addCharacterController(sample, stepper, world.bodiesIn()[player]);
  if (playerVehicle !== undefined) addCarController(sample, stepper, world.vehicleIds()[playerVehicle]);
  return { stepper, inspector };
}
