/**
 * The inside of a closed mesh that is a sensor, by the crossing number of a ray (Haines, "Point in Polygon Strategies",
 * 1994), which needs no winding. Hits at one distance count once, so shared edges and duplicated triangles do no harm.
 * Three rays vote, as one may graze an edge.
 */
import { d, std } from 'typegpu';
import { SENSOR, SENSOR_OVERLAP } from '../../collide/pairs/constants.ts';
import { relativePose } from '../../collide/pairs/motion.ts';
import { Pairs } from '../../collide/pairs/state.ts';
import { isSensor } from '../../core/bodies/filter.ts';
import { kindOf } from '../../core/bodies/flags.ts';
import { kernel } from '../../core/kernel.ts';
import { Core } from '../../core/state.ts';
import { SAME_CROSSING_SHARE } from '../../core/tolerances.ts';
import { rayOf, walkTriangles } from '../../queries/rays.ts';
import { Kind } from '../../shapes/registry.ts';
import { boundsOfMesh, isClosed } from '../../shapes/storage/meshes.ts';

function crossingsOf(mesh: number, origin: d.v3f, direction: d.v3f): number {
  'use gpu';
  const root = boundsOfMesh(mesh);
  const span = std.distance(root.min, origin) + std.distance(root.min, root.max);
  const ray = d.ref(rayOf(origin, direction, span));
  ray.$.after = 0;
  let crossings = d.u32(0);
  while (true) {
    walkTriangles(ray, mesh);
    if (ray.$.sweep.limit >= span) break;
    crossings++;
    ray.$.after = ray.$.sweep.limit + SAME_CROSSING_SHARE * span;
    ray.$.sweep.limit = span;
  }
  return crossings;
}

/** Along no axis or diagonal, where meshes tend to have their edges. */
const DIRECTION = d.vec3f(2 / 7, -3 / 7, 6 / 7);

/** One sensor pair, after the narrow phase: flags its own overlap if A's centre is inside the mesh. */
export const senseInsides = kernel((at) => {
  'use gpu';
  const pair = Pairs.$.pairs[Pairs.$.uncoloured[at]];
  const mesh = Core.$.bodies[pair.b];
  if (pair.state !== SENSOR || kindOf(mesh.flags) !== Kind.mesh || !isSensor(pair.b) || !isClosed(mesh.data)) return;
  const origin = relativePose(pair.a, pair.b).offset;
  let direction = d.vec3f(DIRECTION);
  let votes = d.u32(0);
  for (let ray = 0; ray < 3; ray++) {
    votes += crossingsOf(mesh.data, origin, direction) & 1;
    direction = direction.yzx;
  }
  if (votes > 1) pair.state |= SENSOR_OVERLAP;
});
