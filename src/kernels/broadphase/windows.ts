import { d, std } from 'typegpu';
import { marginFor, worldExtents } from '../bodies/traits.ts';
import { buffers } from '../buffers.ts';
import { Counter, DORMANT, NONE } from '../constants.ts';
import { Box, boundsOfTriangle, overlaps, walkTreeWith } from '../geometry/meshes.ts';
import { kernel } from '../kernel.ts';
import { unrotate } from '../math/quaternion.ts';
import { largest, TINY } from '../math/vector.ts';
import { isGate, relativePose, WINDOW_MOVED, WINDOW_OPEN } from '../narrowphase/classify.ts';
import { Pair } from './schemas.ts';
import { LOOK_AHEAD_STEPS, VOLUME_PADDING } from '../tolerances.ts';
import { dropPair, newPair, slotOfTicket } from './pairs.ts';

/*
 * The pair of a body and a mesh is a gate. It holds a window: a box in the mesh's frame that covers a few steps of
 * the body's motion. The body has a pair with each triangle exactly while that triangle's bounds overlap the window.
 * A gate has no contact points, so its manifold's points hold the window's corners, then the previous window's.
 */

function windowOf(gate: number, first: number): Box {
  'use gpu';
  const manifold = buffers.$.manifolds[gate];
  return Box({ min: manifold.points[first].xyz, max: manifold.points[first + 1].xyz });
}

function setWindow(gate: number, first: number, window: Box): void {
  'use gpu';
  buffers.$.manifolds[gate].points[first] = d.vec4f(window.min, 0);
  buffers.$.manifolds[gate].points[first + 1] = d.vec4f(window.max, 0);
}

/** The box that body a sweeps in mesh b's frame, in this step or, with `looksAhead`, in the next few. */
function sweptWindow(a: number, b: number, looksAhead: boolean): Box {
  'use gpu';
  const body = buffers.$.bodies[a];
  const mesh = buffers.$.bodies[b];
  const timeStep = buffers.$.params.timeStep;
  const pose = relativePose(a, b);
  const carried = buffers.$.motions[b].velocity + std.cross(buffers.$.motions[b].spin, body.position - mesh.position);
  const travel = unrotate(mesh.rotation, buffers.$.motions[a].velocity - carried) * timeStep;
  const steps = std.select(
    1,
    std.min(1 + body.radius / std.max(std.length(travel), TINY), LOOK_AHEAD_STEPS),
    looksAhead,
  );
  const angle = std.distance(buffers.$.motions[a].spin, buffers.$.motions[b].spin) * timeStep * steps;
  const margin = marginFor(body.radius) + body.slack;
  const turned = std.min(
    worldExtents(body.flags, body.size, pose.turn) + d.vec3f(angle * body.radius),
    d.vec3f(body.radius),
  );
  const extents = turned + d.vec3f(std.select(margin, 2 * margin + VOLUME_PADDING * body.radius, looksAhead));
  return Box({
    min: pose.offset + std.min(travel * steps, d.vec3f()) - extents,
    max: pose.offset + std.max(travel * steps, d.vec3f()) + extents,
  });
}

const Search = d.struct({ window: Box, previous: Box, gate: d.u32, found: d.u32 });
type Search = d.Infer<typeof Search>;

/** Makes a function that calls `visit` for each triangle in a gate's window and not in the last, and counts them. */
function searchWith(visit: (gate: number, triangle: number, ordinal: number) => void): (gate: number) => number {
  const walk = walkTreeWith<Search>(
    (search, bounds) => {
      'use gpu';
      return overlaps(search.$.window, bounds);
    },
    (search, triangle) => {
      'use gpu';
      const bounds = boundsOfTriangle(triangle);
      if (!overlaps(search.$.window, bounds) || overlaps(search.$.previous, bounds)) return;
      visit(search.$.gate, triangle, search.$.found);
      search.$.found++;
    },
  );
  return (gate) => {
    'use gpu';
    const search = d.ref(Search({ window: windowOf(gate, 0), previous: windowOf(gate, 2), gate, found: 0 }));
    walk(search, buffers.$.bodies[buffers.$.pairs[gate].b].data, d.vec3f());
    return search.$.found;
  };
}

const countTriangles = searchWith(() => {
  'use gpu';
});

/** One pair. If it is a gate whose body is leaving its window, it moves the window and draws tickets for new pairs. */
export const moveWindows = kernel((gate) => {
  'use gpu';
  const pair = buffers.$.pairs[gate];
  if (buffers.$.keys[gate] === DORMANT || pair.a === NONE || !isGate(gate)) return;
  const needed = sweptWindow(pair.a, pair.b, false);
  const fresh = sweptWindow(pair.a, pair.b, true);
  let old = Box({ min: d.vec3f(1e30), max: d.vec3f(-1e30) });
  if ((pair.state & WINDOW_OPEN) !== 0) old = windowOf(gate, 0);
  const holds = std.all(std.and(std.le(old.min, needed.min), std.le(needed.max, old.max)));
  pair.state = WINDOW_OPEN;
  if (holds && largest(old.max - old.min) <= 1.2 * largest(fresh.max - fresh.min)) return;
  setWindow(gate, 0, fresh);
  setWindow(gate, 2, old);
  pair.state = WINDOW_OPEN | WINDOW_MOVED;
  pair.link = std.atomicAdd(buffers.$.counters[Counter.newPairs], countTriangles(gate));
});

/** One pair: if it is with a triangle that has left its gate's window, frees its slot. */
export const dropTriangles = kernel((index) => {
  'use gpu';
  const pair = buffers.$.pairs[index];
  if (buffers.$.keys[index] === DORMANT || pair.a === NONE || pair.triangle === NONE) return;
  if ((buffers.$.pairs[pair.link].state & WINDOW_MOVED) === 0) return;
  if (!overlaps(windowOf(pair.link, 0), boundsOfTriangle(buffers.$.bodies[pair.b].data + pair.triangle)))
    dropPair(index);
});

const addTriangle = searchWith((gate, triangle, ordinal) => {
  'use gpu';
  const pair = newPair(buffers.$.pairs[gate].a, buffers.$.pairs[gate].b);
  pair.triangle = triangle - buffers.$.bodies[pair.b].data;
  pair.link = gate;
  buffers.$.pairs[slotOfTicket(buffers.$.pairs[gate].link + ordinal)] = Pair(pair);
});

/** One of the pairs from before. A slot being filled is no moved gate before or after, so only gates act. */
export const addTriangles = kernel((gate) => {
  'use gpu';
  if ((buffers.$.pairs[gate].state & WINDOW_MOVED) !== 0) addTriangle(gate);
});
