/** Moves a character or drives a car by keyboard, with the camera following. No step waits for a read. */
import { Vector3 } from 'three';
import { watchKeys } from './keys.ts';
import type { Sample } from './sample.ts';
import type { Stepper } from './stepper.ts';

/** In metres a second. */
const [WALK_SPEED, JUMP_SPEED] = [5, 5];
/** A player who falls this many metres below the start is put back there. */
const LONGEST_FALL = 20;
/** Of full steering, in a second. */
const STEERING_RATE = 3;
const UP = new Vector3(0, 1, 0);

function follow(sample: Sample, id: number): void {
  const { world, viewport } = sample;
  let start: { position: Float64Array; rotation: Float32Array } | undefined;
  let target: Vector3 | undefined;
  const look = sample.singleFlight(async () => {
    if (!world.hasBody(id)) return;
    const { positions, rotations } = await world.read([id]);
    start ??= { position: positions, rotation: rotations };
    target = new Vector3().fromArray(positions);
    if (target.y < start.position[1] - LONGEST_FALL && world.hasBody(id))
      world.setBody(id, { ...start, velocity: [0, 0, 0], angularVelocity: [0, 0, 0] });
  });
  look();
  sample.onFrame((seconds) => {
    look();
    if (target) viewport.follow(target, 1 - Math.exp(-5 * seconds));
  });
}

/** The keys move it relative to the camera. */
export function addCharacterController(sample: Sample, stepper: Stepper, player: number): void {
  const { world, viewport, signal } = sample;
  const keys = watchKeys(signal);
  let verticalSpeed = 0;
  const findGround = sample.singleFlight(async () => {
    const { ground } = await world.readCharacters([player]);
    if (ground.bodies[0] !== 0 && verticalSpeed <= 0) verticalSpeed = JUMP_SPEED * keys().space;
  });
  stepper.afterStep.push(() => {
    if (!world.hasBody(player) || world.getBody(player).type !== 'kinematic') return;
    findGround();
    const ahead = viewport.camera.getWorldDirection(new Vector3()).setY(0).normalize();
    const left = new Vector3().crossVectors(UP, ahead).multiplyScalar(keys().left);
    const velocity = ahead.multiplyScalar(keys().ahead).add(left).setLength(WALK_SPEED);
    verticalSpeed += world.gravity[1] * world.timeStep;
    const displacement = velocity.setY(verticalSpeed).multiplyScalar(world.timeStep).toArray();
    world.moveCharacters([player], { displacement });
  });
  follow(sample, player);
}

export function addCarController(sample: Sample, stepper: Stepper, car: number): void {
  const { world, signal } = sample;
  const keys = watchKeys(signal);
  let steering = 0;
  stepper.afterStep.push(() => {
    const { ahead, left, space } = keys();
    const most = STEERING_RATE * world.timeStep;
    steering += Math.min(Math.max(left - steering, -most), most);
    if (world.hasVehicle(car)) world.setVehicle(car, { throttle: ahead, steering, brake: space });
  });
  follow(sample, world.getVehicle(car).chassis);
}
