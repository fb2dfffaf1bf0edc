import type { MeshShape, Shape } from '../src/index.ts';
import { BALL, CUBE, type Scenario } from './definition.ts';
import { randomRotation, seededRandom } from './random.ts';
import { rocks } from './rocks.ts';

const TRIANGLES_A_BODY = 50;
const HILL_HEIGHT = 1.5;

/** A smooth wave from -1 to 1. Unlike a sine, it has the same bits in every JavaScript engine. */
export function wave(x: number): number {
  const phase = 2 * (x - Math.floor(x)) - 1;
  return 4 * phase * (1 - Math.abs(phase));
}

const heightAt = (x: number, z: number): number =>
  HILL_HEIGHT * wave(x / 31) * wave(z / 23) + 0.1 * wave((x + 2 * z) / 9);

/** Hills of square cells, `cellSize` metres wide, with a rim that nothing rolls over. */
export function hills(cells: number, cellSize = 1, height = heightAt): MeshShape {
  const side = cells + 1;
  const vertices = new Float32Array(3 * side * side);
  const indices = new Uint32Array(6 * cells * cells);
  for (let at = 0, end = 0; at < side * side; at++) {
    const [column, row] = [at % side, Math.floor(at / side)];
    const [x, z] = [(column - cells / 2) * cellSize, (row - cells / 2) * cellSize];
    const isRim = Math.min(column, row) === 0 || Math.max(column, row) === cells;
    vertices.set([x, isRim ? 4 * HILL_HEIGHT : height(x, z), z], 3 * at);
    if (Math.max(column, row) < cells)
      for (const corner of [0, side, 1, 1, side, side + 1]) indices[end++] = at + corner;
  }
  return { type: 'mesh', vertices, indices };
}

/** Spheres, cubes and rocks dropped on hills: 500,000 triangles for 10,000 bodies. */
export function terrain(count: number, seed: number): Scenario {
  const random = seededRandom(seed);
  const cells = Math.max(Math.round(Math.sqrt((count * TRIANGLES_A_BODY) / 2)), 8);
  const hulls = rocks(random);
  const side = Math.ceil(Math.sqrt(count));
  const bodies = Array.from({ length: count }, (_, index) => {
    const [x, z] = [index % side, Math.floor(index / side)].map(
      (at) => ((at + 0.5) / side - 0.5) * (cells - 4) + random() - 0.5,
    );
    const shape: Shape = [BALL, CUBE, hulls[Math.floor(random() * hulls.length)]][index % 3];
    return { shape, position: [x, heightAt(x, z) + 2, z], rotation: randomRotation(random) };
  });
  return {
    scene: { version: 2, bodies: [{ type: 'static', shape: hills(cells) }, ...bodies] },
    settleSteps: 180,
    // A hull's origin can lie outside it, so the region reaches into the ground.
    region: { min: [-cells / 2, -HILL_HEIGHT - 0.6, -cells / 2], max: [cells / 2, 20, cells / 2] },
  };
}
