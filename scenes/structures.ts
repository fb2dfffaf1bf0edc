/** Scenes whose joints form loops. */
import type { BodyOptions, JointOptions } from '../src/index.ts';
import { staticBox, type Scenario } from './definition.ts';

/** A square of balls with a ball joint between neighbours. It hangs by its top edge, and starts 30° from the vertical. */
export function net(count: number): Scenario {
  const [side, pitch] = [Math.max(Math.round(Math.sqrt(count)), 2), 0.5];
  const [width, top] = [side * pitch, side * pitch + 2];
  const placeOf = (column: number, row: number): number[] => {
    const down = (row + 0.5) * pitch;
    return [(column + 0.5) * pitch - width / 2, top - (down * Math.sqrt(3)) / 2, down / 2];
  };
  const bodies: BodyOptions[] = [staticBox([0, top + 0.2, 0], [width / 2, 0.1, 0.1])];
  const joints: JointOptions[] = [];
  for (let row = 0; row < side; row++) {
    for (let column = 0; column < side; column++) {
      const b = bodies.push({ shape: { type: 'sphere', radius: 0.2 }, mass: 1, position: placeOf(column, row) }) - 1;
      joints.push({ type: 'ball', a: row === 0 ? 0 : b - side, b, anchor: placeOf(column, row - 0.5) });
      if (column > 0) joints.push({ type: 'ball', a: b - 1, b, anchor: placeOf(column - 0.5, row) });
    }
  }
  return {
    scene: { version: 2, bodies, joints },
    settleSteps: 60,
    region: { min: [-width, 0, -width], max: [width, top + 1, width] },
  };
}

const BRICK = [0.4, 0.2, 0.2];
const [COLUMNS, COURSES] = [25, 20];

/** Bricks of 30 kg in running bond, each fixed to its neighbours. The ground is body 0, and the first brick `first`. */
export function brickWall(
  columns: number,
  courses: number,
  z: number,
  first: number,
): { bodies: BodyOptions[]; joints: JointOptions[] } {
  const shape = { type: 'box', halfExtents: BRICK.map((size) => size / 2) } as const;
  const bodies: BodyOptions[] = [];
  const joints: JointOptions[] = [];
  for (let course = 0; course < courses; course++) {
    for (let column = 0; column < columns; column++) {
      const [x, y] = [(column + (course % 2) / 2 - columns / 2) * BRICK[0], (course + 0.5) * BRICK[1]];
      const b = first + bodies.push({ shape, mass: 30, position: [x, y, z] }) - 1;
      const fix = (a: number, across: number, up: number): number =>
        joints.push({ type: 'fixed', a, b, anchor: [x + across * BRICK[0], y + up * BRICK[1], z] });
      if (column > 0) fix(b - 1, -0.5, 0);
      if (course === 0) fix(0, 0, -0.5);
      for (const side of course === 0 ? [] : [0, 1]) {
        const under = column + side - 1 + (course % 2);
        if (under >= 0 && under < columns) fix(b - columns + under - column, side / 2 - 0.25, -0.5);
      }
    }
  }
  return { bodies, joints };
}

/** Walls of 25 by 20 bricks whose joints break at 20 kN. Each is struck by a ball of 2 t at 15 m/s. */
export function masonry(count: number): Scenario {
  const walls = Math.ceil(count / (COLUMNS * COURSES));
  const courses = Math.min(Math.ceil(count / COLUMNS), COURSES);
  const depth = 50 * walls;
  const bodies: BodyOptions[] = [staticBox([0, -1, depth / 2], [60, 1, depth / 2 + 60])];
  const joints: JointOptions[] = [];
  for (let at = 0; at < walls; at++) {
    const wall = brickWall(COLUMNS, courses, 50 * at, bodies.length);
    const position = [0, 0.6 + (courses * BRICK[1]) / 2 + 1, 50 * at - 7.5];
    bodies.push(...wall.bodies, { shape: { type: 'sphere', radius: 0.6 }, mass: 2000, position, velocity: [0, 0, 15] });
    joints.push(...wall.joints.map((joint) => ({ ...joint, breakForce: 20_000 })));
  }
  return {
    scene: { version: 2, bodies, joints },
    settleSteps: 20,
    region: { min: [-90, 0, -90], max: [90, 60, depth + 90] },
  };
}
