/// <reference types="@webgpu/types" preserve="true" />
export type { Timing } from './backends/backend.ts';
export type * from './shapes/shape.ts';
export type { Collision } from './world/queries/collide.ts';
export type { DeviceHits, Hit, Hits } from './world/queries/rays.ts';
export { createWorld, loadScene } from './world/create.ts';
export { InputError } from './input-error.ts';
export type * from './world/options.ts';
export type { BodyStates, Contacts } from './world/reads.ts';
export { parseScene, type Scene } from './world/scene.ts';
export type { Answer, World } from './world/world.ts';
export type { EmitterChanges, EmitterOptions, ParticleOptions } from './world/particles/options.ts';
export type { ParticleHits, ParticleStates } from './world/particles/reads.ts';
