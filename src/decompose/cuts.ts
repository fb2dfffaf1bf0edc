/**
 * Chooses the plane that cuts a part in two. As in CoACD (Wei, Liu, Ling and Su, "Approximate Convex Decomposition for 3D
 * Meshes with Collision-Aware Concavity and Tree Search", 2022) it looks past the first cut, as one cut of a mug gains nothing.
 * A cut is judged by the empty space that is left within its two sides' hulls. Those are taken as k-DOPs of sample points,
 * which costs far less than building them.
 */
import { add, dot, length, scale, subtract, unit, type Triple } from '../math/algebra.ts';
import { boundsOf, type Plane, type Polygon } from './polygons.ts';
import type { Voxels, Waste } from './voxels.ts';

/** The axes of the k-DOPs. Cuts are tried across the first `CUTTING`: the three axes, and the six that lie between two. */
const AXES: Triple[] = Array.from({ length: 62 }, (_, at): Triple => [
  2 - Math.floor(at / 25),
  2 - (Math.floor(at / 5) % 5),
  2 - (at % 5),
])
  .filter((axis) => axis.some((part) => Math.abs(part) === 1))
  .toSorted((p, q) => dot(p, p) - dot(q, q))
  .map(unit);
const CUTTING = 9;
const SHARES = [1 / 2, 1 / 4, 3 / 4];
const [SAMPLES_ACROSS, MAX_EMPTY, FACE_CUTS, FOLLOWED] = [14, 120, 8, 4];

/** Points with their heights along each axis. */
interface Cloud {
  readonly points: Triple[];
  readonly heights: Float64Array;
}

/** Some of the surface's points, and some of the empty ones. */
interface Subset {
  readonly surface: number[];
  readonly empty: number[];
}

function cloudOf(points: Triple[]): Cloud {
  const heights = new Float64Array(points.length * AXES.length);
  points.forEach((point, at) => AXES.forEach((axis, which) => (heights[at * AXES.length + which] = dot(point, axis))));
  return { points, heights };
}

/** Points along the polygons' edges, one for each cell of a grid. Each is just inside the solid, so it takes that side of a cut. */
function samplesOf(polygons: readonly Polygon[], rounding: number): Triple[] {
  const { min, max } = boundsOf(polygons.flatMap(({ corners }) => corners));
  const spacing = length(subtract(max, min)) / SAMPLES_ACROSS;
  const samples = new Map<number, Triple>();
  for (const { corners, normal } of polygons) {
    corners.forEach((corner, at) => {
      const edge = subtract(corners[(at + 1) % corners.length], corner);
      const pieces = Math.ceil(length(edge) / spacing);
      for (let piece = 0; piece < pieces; piece++) {
        let key = 0;
        for (let axis = 0; axis < 3; axis++)
          key = 32 * key + Math.floor((corner[axis] + (edge[axis] * piece) / pieces - min[axis]) / spacing);
        if (samples.has(key)) continue;
        const point = add(corner, scale(edge, piece / pieces));
        const inward = subtract(scale(corners.reduce(add), 1 / corners.length), point);
        samples.set(key, add(point, subtract(scale(inward, 1e-3), scale(normal, rounding))));
      }
    });
  }
  return [...samples.values()];
}

/** The planes of the largest flat faces, where a table's legs meet its top. */
function facePlanesOf(polygons: readonly Polygon[], rounding: number): Plane[] {
  const planes = new Map<string, Plane & { area: number }>();
  const least = polygons.reduce((sum, { area }) => sum + area, 0) / 500;
  for (const { corners, normal, area } of polygons) {
    if (area < least && Math.max(...normal.map(Math.abs)) < 1 - 1e-9) continue;
    const offset = dot(corners[0], normal);
    const key = [...normal.map((part) => Math.round(1e4 * part)), Math.round(offset / (10 * rounding))].join();
    planes.set(key, { normal, offset, area: area + (planes.get(key)?.area ?? 0) });
  }
  return [...planes.values()].toSorted((p, q) => q.area - p.area);
}

class Judge {
  readonly whole: Subset;
  private readonly surface: Cloud;
  private readonly empty: Cloud;
  private readonly weights: number[];
  private readonly low = new Float64Array(AXES.length);
  private readonly high = new Float64Array(AXES.length);

  constructor(samples: Triple[], { cells }: Waste, voxels: Voxels) {
    const count = Math.min(cells.length, MAX_EMPTY);
    const picked = Array.from(
      { length: count },
      (_, at) => cells[Math.floor(((at + ((at * 0.618_034) % 1)) * cells.length) / count)],
    );
    this.surface = cloudOf(samples);
    this.empty = cloudOf(picked.map((cell) => voxels.centreOf(cell)));
    this.weights = picked.map((cell) => voxels.clearances[cell]);
    this.whole = { surface: [...samples.keys()], empty: [...picked.keys()] };
  }

  planeAcross({ surface }: Subset, axis: number, share: number): Plane {
    const heights = surface.map((at) => this.surface.heights[at * AXES.length + axis]);
    return { normal: AXES[axis], offset: (1 - share) * Math.min(...heights) + share * Math.max(...heights) };
  }

  /** The two sides, each with only the empty points that its k-DOP holds. */
  sidesOf({ surface, empty }: Subset, { normal, offset }: Plane): Subset[] {
    const sides: Subset[] = [0, 1].map(() => ({ surface: [], empty: [] }));
    for (const at of surface) sides[Number(dot(this.surface.points[at], normal) > offset)].surface.push(at);
    for (const at of empty) sides[Number(dot(this.empty.points[at], normal) > offset)].empty.push(at);
    return sides.map((side) => ({ surface: side.surface, empty: side.empty.length > 0 ? this.heldBy(side) : [] }));
  }

  wasteOf(sides: readonly Subset[]): number {
    return sides.reduce((total, { empty }) => empty.reduce((sum, at) => sum + this.weights[at], total), 0);
  }

  /** The least that is left after one more cut through the middle. */
  wasteAfterNext(side: Subset): number {
    let least = this.wasteOf([side]);
    for (let axis = 0; axis < CUTTING && least > 0; axis++)
      least = Math.min(least, this.wasteOf(this.sidesOf(side, this.planeAcross(side, axis, 1 / 2))));
    return least;
  }

  private heldBy({ surface, empty }: Subset): number[] {
    const [low, high, count] = [this.low.fill(Infinity), this.high.fill(-Infinity), AXES.length];
    const { heights } = this.surface;
    for (const at of surface) {
      for (let axis = 0; axis < count; axis++) {
        const height = heights[at * count + axis];
        if (height < low[axis]) low[axis] = height;
        if (height > high[axis]) high[axis] = height;
      }
    }
    const others = this.empty.heights;
    return empty.filter((at) => {
      for (let axis = 0; axis < count; axis++)
        if (others[at * count + axis] < low[axis] || others[at * count + axis] > high[axis]) return false;
      return true;
    });
  }
}

/** `undefined` if no plane has some of the part on each side. */
export function bestCut(
  polygons: readonly Polygon[],
  waste: Waste,
  voxels: Voxels,
  rounding: number,
): Plane | undefined {
  const samples = samplesOf(polygons, rounding);
  const judge = new Judge(samples, waste, voxels);
  const { whole } = judge;
  const divides = ({ normal, offset }: Plane): boolean =>
    [-1, 1].every((side) => samples.some((point) => side * (dot(point, normal) - offset) > voxels.size / 2));
  const across = SHARES.flatMap((share) =>
    AXES.slice(0, CUTTING).map((_, axis) => judge.planeAcross(whole, axis, share)),
  );
  const faces = facePlanesOf(polygons, rounding)
    .slice(0, 8 * FACE_CUTS)
    .filter(divides)
    .slice(0, FACE_CUTS);
  const cuts = [...faces, ...across].filter(divides).map((plane) => {
    const sides = judge.sidesOf(whole, plane);
    return { plane, sides, left: judge.wasteOf(sides), isMiddle: across.slice(0, CUTTING).includes(plane) };
  });
  const scored = cuts
    .toSorted((p, q) => p.left - q.left)
    .filter(({ isMiddle }, rank) => isMiddle || rank < FOLLOWED)
    .map(({ plane, sides, left }) => ({
      plane,
      score: left + judge.wasteAfterNext(sides[0]) + judge.wasteAfterNext(sides[1]),
    }));
  return scored.toSorted((p, q) => p.score - q.score)[0]?.plane;
}
