/** `scree/kernels`: users' own kernels. */
export * from '../kernels/features/gameplay/accessors.ts';
export * from '../kernels/features/gameplay/actions.ts';
export { dropContact, setFriction, setRestitution } from '../kernels/features/gameplay/contact-actions.ts';
export { firstNeighbour, nextNeighbour } from '../kernels/features/gameplay/neighbours.ts';
export { Ground, PendingContact } from '../kernels/features/gameplay/schemas.ts';
export { castRay, Contact, firstContact, nextContact, RayHit } from '../kernels/features/gameplay/queries.ts';
export { defineContactKernel, defineKernel, type KernelOptions } from './kernel.ts';
export { defineData, defineList, defineTable, type BodyData, type List, type Table } from './stores.ts';
