/** `scree/kernels`: users' own kernels. */
export * from '../kernels/gameplay/accessors.ts';
export {
  castRay,
  Contact,
  firstContact,
  firstNeighbour,
  nextContact,
  nextNeighbour,
  RayHit,
} from '../kernels/gameplay/senses.ts';
export { defineData, type BodyData } from './data.ts';
export { defineKernel, type KernelOptions } from './kernel.ts';
