/** The records that the host writes or reads. The build gives it their fields' offsets, under these names. */
export { Body, Edit, Frame, Material } from './bodies/schemas.ts';
export { Collision, Report } from './queries/schemas.ts';
export { Params, Query } from './schemas.ts';
export { VolumeReport } from './broadphase/schemas.ts';
export { Emitter, Particle, ParticleHit } from './particles/schemas.ts';
export { Event, Touch } from './events/schemas.ts';
export { Drive, Joint, JointReport, JointSpec } from './joints/schemas.ts';
