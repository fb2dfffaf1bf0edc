import type { BodyOptions, Scene, Shape, World } from '../src/index.ts';

/** A scene, with how to run it and what its health checks expect. */
export interface Scenario {
  readonly scene: Scene;
  /** Adds what a scene file cannot hold: gameplay kernels. */
  readonly setup?: (world: World<boolean>) => Promise<void>;
  /** Steps to run before timing starts. */
  readonly settleSteps: number;
  /** A dynamic body outside this box has escaped. */
  readonly region?: { readonly min: readonly number[]; readonly max: readonly number[] };
  /** Whether every body should stay where it started. */
  readonly standing?: boolean;
  /** The index of the body that the keyboard controls in the sandbox, or of the vehicle. */
  readonly player?: number;
  readonly playerVehicle?: number;
}

/** Builds a scene of about `count` dynamic bodies. The same arguments give the same scene. */
export type ScenarioFactory = (count: number, seed: number) => Scenario;

export const CUBE: Shape = { type: 'box', halfExtents: [0.5, 0.5, 0.5] };
export const BALL: Shape = { type: 'sphere', radius: 0.5 };

export function staticBox(position: number[], halfExtents: number[], material: Partial<BodyOptions> = {}): BodyOptions {
  return { type: 'static', shape: { type: 'box', halfExtents }, position, ...material };
}
