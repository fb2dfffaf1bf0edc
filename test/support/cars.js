import { box, G } from './bodies.js';

export const [MASS, WHEELBASE, RADIUS, TRAVEL] = [1200, 2.6, 0.3, 0.3];
export const sagAt = (frequency) => G / (2 * Math.PI * frequency) ** 2;
/** Of the chassis' centre, at rest. */
export const RIDE_HEIGHT = RADIUS + TRAVEL - sagAt(1.5);

/** Front left, front right, rear left and rear right. */
export const wheelsOf = ({ frequency = 1.5, dampingRatio = 0.5, ...rest } = {}) =>
  [1, -1].flatMap((ahead) =>
    [0.8, -0.8].map((x) => ({
      position: [x, 0, (ahead * WHEELBASE) / 2],
      radius: RADIUS,
      suspension: { length: TRAVEL, frequency, dampingRatio },
      maxSteering: ahead > 0 ? 0.5 : 0,
      maxTorque: 300,
      maxBrake: 5000,
      ...rest,
    })),
  );

export const CHASSIS = { shape: box(0.8, 0.15, 1.9), mass: MASS, position: [0, RIDE_HEIGHT, 0] };

export function addCar(world, body, wheel, controls) {
  const chassis = world.addBody({ ...CHASSIS, ...body });
  return { chassis, car: world.addVehicle({ chassis, wheels: wheelsOf(wheel), ...controls }) };
}
