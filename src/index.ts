/// <reference types="@webgpu/types" preserve="true" />
export type { Timing } from './backends/backend.ts';
export type { Quaternion, Shape, Vector } from './shapes/shape.ts';
export type { Collision } from './world/collide.ts';
export { createWorld, loadScene } from './world/create.ts';
export { InputError } from './world/input.ts';
export type * from './world/options.ts';
export type { BodyStates, Contacts } from './world/reads.ts';
export { parseScene, type Scene } from './world/scene.ts';
export type { Answer, World } from './world/world.ts';
