import type { Object3D } from 'three';

/** Draws bodies or particles, in its parent's space. */
export interface View extends Object3D {
  /** Call it once a frame, with what `world.advance` gave. */
  update(share?: number): void;
  /** Frees what it made. The geometry and material that it was given stay the caller's. */
  dispose(): void;
}
