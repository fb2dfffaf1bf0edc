import type { Shape } from '../src/index.ts';
import { randomDirection } from './random.ts';

const KINDS = 32;
const RADIUS = 0.65;

/** Thirty-two hulls of 12 to 20 vertices, on a sphere. */
export function rocks(random: () => number): Shape[] {
  const onSphere = (): number[] => randomDirection(random).map((part) => part * RADIUS);
  return Array.from({ length: KINDS }, (_, kind) => ({
    type: 'hull',
    points: Array.from({ length: 12 + (kind % 9) }, onSphere).flat(),
  }));
}
