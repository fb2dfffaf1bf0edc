import { expect, test } from 'vitest';
import { compound, cylinder, FLOOR, G, sphere } from '../support/bodies.js';
import { TURNED, turnBody, UPRIGHT, unturnState } from '../support/frames.js';
import { about, dot, expectNear, rotate, scale, sum } from '../support/maths.js';
import { makeWorld, onBothBackends, record } from '../support/worlds.js';

const [RADIUS, TIP, TILT] = [0.3, 0.005, 0.3];
const DISC = cylinder(RADIUS, 0.02);

/** The axis of a body after each step, and its last state, in a scene that is turned as a whole. */
async function axesOf(backend, body, friction, steps, turn) {
  const world = await makeWorld(backend, { gravity: rotate(turn, [0, -G, 0]) });
  world.addBody(turnBody(turn, { ...FLOOR, friction }));
  const id = world.addBody(turnBody(turn, { ...body, friction }));
  const states = (await record(world, [id], steps)).map(([state]) => unturnState(turn, state));
  return { axes: states.map(({ rotation }) => rotate(rotation, [0, 1, 0])), last: states.at(-1) };
}

/** Radians about y, with whole turns counted. */
const precessionOf = (axes) =>
  sum(
    axes
      .slice(1)
      .map(([x, , z], at) => Math.atan2(x * axes[at][2] - z * axes[at][0], x * axes[at][0] + z * axes[at][2])),
  );

async function checkTop(backend, { stem, spin, friction = 0, steps = 240, turn = UPRIGHT }) {
  const rotation = about([0, 0, 1], TILT);
  const top = {
    shape: compound({ shape: DISC }, { shape: sphere(TIP), position: [0, -stem, 0] }),
    mass: 1,
    rotation,
    position: [0, TIP + stem * Math.cos(TILT), 0],
    angularVelocity: rotate(rotation, [0, spin, 0]),
  };
  const { axes, last } = await axesOf(backend, top, friction, steps, turn);
  for (const axis of axes) expectNear(Math.acos(axis[1]), TILT, 0.05);
  expectNear(dot(last.spin, axes.at(-1)) / spin, 1, 0.01);
  const rate = (G * stem) / ((RADIUS ** 2 / 2) * spin);
  expectNear((60 * precessionOf(axes)) / (steps - 1) / rate, 1, 0.1);
}

onBothBackends('a top', (_, backend) => {
  test('on ice keeps its tilt, and precesses at m g l / I ω', () => checkTop(backend, { stem: 0.6, spin: 100 }));
});

test.each([
  { stem: 0.3, spin: 100 },
  { stem: 0.3, spin: -100, turn: TURNED },
  { stem: 0.3, spin: 300 },
  { stem: 0.15, spin: 40 },
  { stem: 0.3, spin: 100, friction: 0.5 },
])('so does a top with %j', (options) => checkTop('cpu', options));

test.each([3, 10, 30])(
  'a coin that rolls at %d m/s and leans turns as its spin calls for, and does not wobble',
  async (speed) => {
    const lean = 0.1;
    const radius = 0.3;
    // Steady rolling of a thin disc, to first order in the lean: the path's radius is 3 v² / (2 g tan θ).
    const rate = (2 * G * Math.tan(lean)) / (3 * speed);
    const rotation = about([1, 0, 0], Math.PI / 2 + lean);
    const axis = rotate(rotation, [0, 1, 0]);
    const coin = {
      shape: cylinder(radius, 0.001),
      rotation,
      position: [0, radius * Math.cos(lean) + 0.001 * Math.sin(lean), 0],
      velocity: [speed, 0, 0],
      angularVelocity: scale(axis, -speed / radius).map((part, k) => part - (k === 1 ? rate : 0)),
    };
    const { axes } = await axesOf('cpu', coin, 1, 120, UPRIGHT);
    const leans = axes.map((each) => Math.asin(-each[1]));
    expect(Math.max(...leans)).toBeLessThan(1.05 * lean);
    expectNear((60 * precessionOf(axes)) / 119 / -rate, sum(leans) / 120 / lean, 0.07);
  },
);

test.each([0.2, 0.5])('a disc that spins on its rim on ice, tilted by %d rad, keeps that tilt', async (tilt) => {
  const rotation = about([0, 0, 1], tilt);
  const position = [0, RADIUS * Math.sin(tilt) + 0.02 * Math.cos(tilt), 0];
  const disc = { shape: DISC, rotation, position, angularVelocity: rotate(rotation, [0, 100, 0]) };
  for (const axis of (await axesOf('cpu', disc, 0, 120, UPRIGHT)).axes) expectNear(Math.acos(axis[1]), tilt, 0.02);
});
