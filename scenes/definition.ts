import type { BodyOptions, Scene, Shape, World } from '../src/index.ts';

/** A scene, and what it should look like after running. */
export interface Trial {
  readonly scene: Scene;
  /** Adds what a scene file cannot hold: gameplay kernels. */
  readonly setup?: (world: World<boolean>) => Promise<void>;
  /** Steps that bring the scene to the state worth timing. */
  readonly settleSteps: number;
  /** A dynamic body outside this box has escaped. */
  readonly region?: { readonly min: readonly number[]; readonly max: readonly number[] };
  /** Whether every body should stay where it started. */
  readonly standing?: boolean;
  /** The place among the bodies of one that a player may walk. */
  readonly hero?: number;
}

/** Builds a scene of about `count` dynamic bodies. The same arguments give the same scene. */
export type SceneMaker = (count: number, seed: number) => Trial;

export const CUBE: Shape = { type: 'box', halfExtents: [0.5, 0.5, 0.5] };
export const BALL: Shape = { type: 'sphere', radius: 0.5 };

export function staticBox(position: number[], halfExtents: number[], material: Partial<BodyOptions> = {}): BodyOptions {
  return { type: 'static', shape: { type: 'box', halfExtents }, position, ...material };
}
