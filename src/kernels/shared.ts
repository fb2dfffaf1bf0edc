/** The records that the host writes or reads. The build gives it their fields' offsets, under these names. */
export { Body, Collision, Edit, Frame, Material, Params, Query, Report, VolumeReport } from './schemas.ts';
export { Emitter, Particle, ParticleHit } from './particles/schemas.ts';
export { Event, Touch } from './events/schemas.ts';
export { Drive, Joint, JointReport, JointSpec } from './joints/schemas.ts';
