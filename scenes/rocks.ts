import type { Shape } from '../src/index.ts';

const KINDS = 32;
const RADIUS = 0.65;

/** Thirty-two hulls of 12 to 20 vertices, on a sphere. */
export function rocks(random: () => number): Shape[] {
  const onSphere = (): number[] => {
    const point = [0, 0, 0].map(() => 2 * random() - 1);
    const length = Math.sqrt(point.reduce((sum, part) => sum + part * part, 0));
    return length > 1 || length < 0.1 ? onSphere() : point.map((part) => (part * RADIUS) / length);
  };
  return Array.from({ length: KINDS }, (_, kind) => ({
    type: 'hull',
    points: Array.from({ length: 12 + (kind % 9) }, onSphere).flat(),
  }));
}
