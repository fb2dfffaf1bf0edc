/** `scree/three`. It uses only a world's public API. */
export { DebugView, type DebugLayers } from './debug-view.ts';
export { drawBodies, drawParticles, drawWheels, type BodyDrawOptions, type DrawOptions } from './draw.ts';
export { geometryOf, outlineOf } from './geometries.ts';
export { addGltf, type GltfBodies } from './gltf.ts';
export { BoundObjects } from './objects.ts';
export { compoundOf, hullOf, meshOf, type CompoundOptions } from './shapes.ts';
export { unitOf } from './units.ts';
export { type Unit } from '../shapes/core/definition.ts';
export type { View } from './view.ts';
