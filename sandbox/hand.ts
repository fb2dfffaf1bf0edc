import type { World } from 'scree';
import type { Vector3 } from 'three';

/** Of the spring, in radians a second. */
const RATE = 14;

/**
 * Pulls a body along by a spring, so that it still collides, and flies on when it is let go. The spring is a joint,
 * which needs no pose to be read back.
 */
export class Hand {
  private readonly world: World<boolean>;
  private readonly body: number;
  private readonly grip: number;
  private readonly damping: { linearDamping: number; angularDamping: number };

  constructor(world: World<boolean>, body: number, at: Vector3) {
    const { linearDamping, angularDamping } = world.getBody(body);
    this.world = world;
    this.body = body;
    this.damping = { linearDamping, angularDamping };
    this.grip = world.addBody({ type: 'kinematic', shape: { type: 'point' }, position: at.toArray(), mask: 0 });
    const stiffness = world.getMassProperties(body).mass * RATE ** 2;
    world.addJoint({ type: 'distance', a: body, b: this.grip, length: 0, spring: { stiffness } });
    world.setBody(body, { linearDamping: 1.6 * RATE, angularDamping: 3 });
  }

  moveTo(place: Vector3): void {
    this.world.moveKinematic(this.grip, { position: place.toArray() });
  }

  letGo(): void {
    this.world.removeBody(this.grip);
    if (this.world.hasBody(this.body)) this.world.setBody(this.body, this.damping);
  }
}
