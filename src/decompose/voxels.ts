/**
 * What is empty space around a mesh. A mesh need not be closed or wound one way, so its triangles are drawn into a grid, and
 * what can be reached from outside is empty. A crack of two cells or less does not let that in.
 */
import { byAxis, length, subtract, tripleAt, type Triple } from '../math/algebra.ts';
import { cbrt } from '../math/portable.ts';
import type { Polyhedron } from '../shapes/hulls/faces.ts';
import { boundsOf, type Polygon } from './polygons.ts';

const CELLS = 250_000;
const MAX_SIDE = 256;
const MARGIN = 3;
/** Chamfer distances to a neighbour across a face, an edge and a corner (Borgefors, 1986). */
const STEPS = [0, 3, 4, 5];
const FAR = 60_000;

/** Empty space within a hull. `amount` is the sum of its cells' distances from the mesh, and `depth` the greatest in metres. */
export interface Waste {
  readonly amount: number;
  readonly depth: number;
  readonly cells: number[];
}

export class Voxels {
  /** A cell's side. */
  readonly size: number;
  /** For an empty cell its chamfer distance from the mesh, and otherwise 0. */
  readonly clearances: Uint16Array;
  private readonly origin: Triple;
  private readonly counts: Triple;

  constructor(triangles: readonly Polygon[]) {
    const { min, max } = boundsOf(triangles.flatMap(({ corners }) => corners));
    const sides = subtract(max, min);
    const least = Math.max(...sides) / MAX_SIDE;
    this.size = Math.max(cbrt(sides.reduce((volume, side) => volume * (side + 8 * least), 1) / CELLS), least);
    this.origin = byAxis((axis) => min[axis] - (MARGIN + 0.5) * this.size);
    this.counts = byAxis((axis) => Math.ceil(sides[axis] / this.size) + 2 * MARGIN + 2);
    const distances = new Uint16Array(this.counts[0] * this.counts[1] * this.counts[2]).fill(FAR);
    for (const { corners } of triangles) this.draw(distances, corners);
    this.spread(distances);
    this.clearances = this.emptyOf(distances);
  }

  cellAt(point: Triple): number {
    const [x, y, z] = byAxis((axis) =>
      Math.min(Math.max(Math.floor((point[axis] - this.origin[axis]) / this.size), 0), this.counts[axis] - 1),
    );
    return x + this.counts[0] * (y + this.counts[1] * z);
  }

  /** Whether a point is within the solid, and not merely near its surface. */
  isDeepInside(point: Triple): boolean {
    const cell = this.cellAt(point);
    return this.neighbours().every(([offset]) => this.clearances[cell + offset] === 0);
  }

  centreOf(cell: number): Triple {
    const [columns, rows] = this.counts;
    const place = [cell % columns, Math.floor(cell / columns) % rows, Math.floor(cell / (columns * rows))];
    return byAxis((axis) => this.origin[axis] + (place[axis] + 0.5) * this.size);
  }

  wasteIn({ vertices, faces }: Polyhedron): Waste {
    const { size, origin, counts, clearances } = this;
    const inCells = vertices.map((vertex) => byAxis((axis) => (vertex[axis] - origin[axis]) / size - 0.5));
    const { min, max } = boundsOf(inCells);
    const planes = Float64Array.from(
      faces.flatMap(({ corners, normal: [x, y, z] }) => {
        const corner = inCells[corners[0]];
        return [x, y, z, x * corner[0] + y * corner[1] + z * corner[2]];
      }),
    );
    const cells: number[] = [];
    let [amount, deepest] = [0, 0];
    for (let z = Math.max(Math.ceil(min[2]), 0); z <= Math.min(max[2], counts[2] - 1); z++) {
      for (let y = Math.max(Math.ceil(min[1]), 0); y <= Math.min(max[1], counts[1] - 1); y++) {
        let low = 0;
        let high = counts[0] - 1;
        for (let at = 0; at < planes.length && low <= high; at += 4) {
          const room = planes[at + 3] - planes[at + 1] * y - planes[at + 2] * z;
          if (planes[at] > 0) high = Math.min(high, room / planes[at]);
          else if (planes[at] < 0) low = Math.max(low, room / planes[at]);
          else if (room < 0) high = -1;
        }
        const row = counts[0] * (y + counts[1] * z);
        for (let cell = row + Math.ceil(low); cell <= row + high; cell++) {
          if (clearances[cell] === 0) continue;
          amount += clearances[cell];
          deepest = Math.max(deepest, clearances[cell]);
          cells.push(cell);
        }
      }
    }
    return { amount, depth: (deepest / STEPS[1]) * size, cells };
  }

  private draw(distances: Uint16Array, corners: readonly Triple[]): void {
    const [a, b, c] = [0, 1, 2]
      .map((first) => [0, 1, 2].map((next) => corners[(first + next) % 3]))
      .reduce((p, q) => (length(subtract(q[1], q[2])) < length(subtract(p[1], p[2])) ? q : p));
    const [u, v] = [subtract(b, a), subtract(c, a)];
    const piecesOf = (distance: number): number => Math.max(Math.ceil((2 * distance) / this.size), 1);
    const rows = piecesOf(Math.max(length(u), length(v)));
    const across = length(subtract(c, b));
    const point = [0, 0, 0];
    for (let row = 0; row <= rows; row++) {
      const pieces = piecesOf((across * row) / rows);
      for (let piece = 0; piece <= pieces; piece++) {
        for (let axis = 0; axis < 3; axis++)
          point[axis] = a[axis] + (u[axis] + ((v[axis] - u[axis]) * piece) / pieces) * (row / rows);
        distances[this.cellAt(tripleAt(point))] = 0;
      }
    }
  }

  /** The offsets of a cell's neighbours, each with its distance. */
  private neighbours(): [offset: number, step: number][] {
    return Array.from({ length: 27 }, (_, at): [number, number] => {
      const [x, y, z] = [(at % 3) - 1, (Math.floor(at / 3) % 3) - 1, Math.floor(at / 9) - 1];
      return [x + this.counts[0] * (y + this.counts[1] * z), STEPS[x * x + y * y + z * z]];
    });
  }

  /** A row's ends count as neighbours of the next row's. They are in the margin, where that does no harm. */
  private spread(distances: Uint16Array): void {
    const earlier = this.neighbours().slice(0, 13);
    const [offsets, steps] = [0, 1].map((part) => Int32Array.from(earlier, (each) => each[part]));
    for (let pass = 0; pass < 2; pass++) {
      for (let cell = -offsets[0]; cell < distances.length; cell++) {
        let least = distances[cell];
        for (let at = 0; at < offsets.length; at++) least = Math.min(least, distances[cell + offsets[at]] + steps[at]);
        distances[cell] = least;
      }
      distances.reverse();
    }
  }

  private emptyOf(distances: Uint16Array): Uint16Array {
    const clearances = new Uint16Array(distances.length);
    const offsets = this.neighbours().flatMap(([offset, step]) => (step === STEPS[1] ? offset : []));
    const pending = [0];
    clearances[0] = distances[0];
    for (let cell = pending.pop(); cell !== undefined; cell = pending.pop()) {
      for (const offset of offsets) {
        const next = cell + offset;
        if (next < 0 || next >= distances.length || clearances[next] !== 0 || distances[next] === 0) continue;
        clearances[next] = distances[next];
        if (distances[next] > STEPS[1]) pending.push(next);
      }
    }
    return clearances;
  }
}
