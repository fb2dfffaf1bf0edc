/** `scree/three`. It uses only the public API. */
export { drawBodies, type DrawOptions } from './draw.ts';
export { BoundObjects } from './objects.ts';
export { compoundOf, hullOf, meshOf } from './shapes.ts';
export type { BodyView } from './view.ts';
