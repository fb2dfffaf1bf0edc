import type { Object3D } from 'three';

/** Draws a group of bodies, in its parent's space. */
export interface BodyView extends Object3D {
  /** Call it once a frame, with what `world.advance` gave. */
  update(share?: number): void;
  /** Frees what it made. The geometry and material that it was given stay the caller's. */
  dispose(): void;
}
