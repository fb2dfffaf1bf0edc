import type { World } from 'scree';
import { geometryOf } from 'scree/three';
import { Box3, Quaternion, Vector3 } from 'three';
import { isGlass } from './picture.ts';

/** With more static bodies than this, their positions say enough. */
const MAX_MEASURED = 200;

/** The box worth looking at: the dynamic bodies, and as much of the rest as is near them. */
export async function extentOf(world: World<boolean>): Promise<Box3> {
  const { ids, positions, rotations } = await world.read();
  const [movers, scenery, position] = [new Box3(), new Box3(), new Vector3()];
  let measured = 0;
  ids.forEach((id, at) => {
    const { type, shape } = world.getBody(id);
    if (isGlass(world.getBody(id))) return;
    const box = type === 'dynamic' ? movers : scenery;
    box.expandByPoint(position.fromArray(positions, 3 * at));
    if ((type === 'dynamic' && ids.length > MAX_MEASURED) || measured++ > MAX_MEASURED) return;
    const geometry = geometryOf(shape, 8).applyQuaternion(new Quaternion().fromArray(rotations, 4 * at));
    geometry.computeBoundingBox();
    box.union(geometry.boundingBox!.translate(position));
  });
  if (!movers.isEmpty()) scenery.intersect(movers.clone().expandByScalar(movers.getSize(position).length()));
  return movers.union(scenery).isEmpty() ? movers.expandByPoint(position.set(0, 0, 0)).expandByScalar(5) : movers;
}
