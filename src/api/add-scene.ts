import { InputError } from '../input/error.ts';
import { faultOf, renumbered } from '../options/joints.ts';
import { checkScene, isBulk, isEmitter, migrateScene, type Scene } from '../options/scene.ts';
import type { World } from './world.ts';

/** The ids and handles of what a scene has added, in its own order. */
export interface SceneIds {
  bodies: number[];
  joints: number[];
  vehicles: number[];
  particles: number[];
}

function addEach<Entry>(field: string, entries: readonly Entry[] = [], add: (entry: Entry) => unknown): void {
  for (const [index, entry] of entries.entries()) {
    try {
      add(entry);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new InputError(error.message.replace(/^\w+: /, `scene: ${field}[${index}].`));
    }
  }
}

const among =
  (list: number[], words: string) =>
  (index: number, name: string): number => {
    if (list[index] === undefined)
      throw new InputError(`scene: ${name} must be below the ${list.length} ${words}, not ${index}`);
    return list[index];
  };

export function addChecked(world: World<boolean>, scene: Scene): SceneIds {
  const ids: SceneIds = { bodies: [], joints: [], vehicles: [], particles: [] };
  const bodyAt = among(ids.bodies, 'bodies');
  try {
    addEach('bodies', scene.bodies, (entry) => {
      for (const id of isBulk(entry) ? world.addBodies(entry) : [world.addBody(entry)]) ids.bodies.push(id);
    });
    addEach('joints', migrateScene(scene).joints, (joint) => {
      const fault = faultOf(joint);
      if (fault) throw new InputError(`addJoint: ${fault}`);
      ids.joints.push(world.addJoint(renumbered(joint, bodyAt, among(ids.joints, 'joints before it'))));
    });
    addEach('vehicles', scene.vehicles, (vehicle) =>
      ids.vehicles.push(world.addVehicle({ ...vehicle, chassis: bodyAt(vehicle.chassis, 'chassis') })),
    );
    addEach('particles', scene.particles, (entry) =>
      ids.particles.push(isEmitter(entry) ? world.addEmitter(entry) : world.addParticles(entry)),
    );
  } catch (error) {
    world.removeBodies(ids.bodies);
    for (const handle of ids.particles) world.removeParticles(handle);
    throw error;
  }
  return ids;
}

/** Adds all that a scene holds to a world, or nothing if any of it is refused. The scene's settings are not used. */
export function addScene(world: World<boolean>, scene: Scene): SceneIds {
  checkScene(scene);
  return addChecked(world, scene);
}
