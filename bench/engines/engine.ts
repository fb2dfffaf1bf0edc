import type { States } from '../../scenes/accuracy.ts';
import type { BodyOptions, Scene, Timing } from '../../src/index.ts';
import { wallsOf } from '../../src/world/walls.ts';

export interface Game {
  /** Removes this many of the oldest dynamic bodies and adds others, one by one. */
  replace(count: number, added: readonly BodyOptions[]): void;
  snapshot(): Uint8Array | Promise<Uint8Array>;
  /** After it, only `step`, `snapshot` and `restore` may be called. */
  restore(bytes: Uint8Array): void | Promise<void>;
}

/** A scene loaded into one engine, with damping off, and sleeping off unless it was asked for. */
export interface Simulation {
  /** Returns, or resolves, once the steps have been computed. */
  step(count: number): void | Promise<void>;
  /** In the scene's order. */
  states(): States | Promise<States>;
  /** Casts each ray for its nearest hit, through the engine's quickest interface, and counts the hits. */
  castRays(origins: Float32Array, directions: Float32Array, maxDistance: number): number | Promise<number>;
  profile?(): Promise<Omit<Timing, 'stages'> & { hostTime?: number }>;
  readonly game?: Game;
  dispose(): void;
}

export type Engine = (scene: Scene, sleeps?: boolean) => Promise<Simulation>;

export type PlainBody = Required<Omit<BodyOptions, 'mass' | 'group' | 'rollingResistance' | 'spinningResistance'>>;

/** A scene's bodies with Scree's defaults written out, for peers. Its bounds follow as static boxes. */
export function plainBodies({ bodies = [], world }: Scene): PlainBody[] {
  const walls = world?.bounds ? wallsOf(world.bounds) : undefined;
  const wallBodies = (walls?.shapes ?? []).map((shape, at) => ({
    shape,
    type: walls!.type,
    friction: walls!.friction,
    restitution: walls!.restitution,
    position: Array.from(walls!.positions!).slice(3 * at, 3 * at + 3),
  }));
  const still = { position: [0, 0, 0], rotation: [0, 0, 0, 1], velocity: [0, 0, 0], angularVelocity: [0, 0, 0] };
  const defaults = { type: 'dynamic', density: 1000, friction: 0.5, restitution: 0, ...still };
  return [...bodies, ...wallBodies].map((body) => ({ ...defaults, ...body }) as PlainBody);
}

export function gravityOf({ world }: Scene): number[] {
  return Array.from(world?.gravity ?? [0, -9.81, 0]);
}
