/** Numbers that the host shares with these kernels. */

/** Bit fields of `Particle.tag`. The top 24 bits are the fraction of the step that passed before it was emitted. */
export const ParticleTag = { stage: 3, reportsHits: 4, wasBelow: 8 } as const;

/** Why a particle is deferred to a later kernel: it is near a surface, or it needs room to report its hits. */
export const ParticleStage = { fresh: 0, near: 1, reporting: 2 } as const;

/** Up to this many colliders, every particle is first tested against them all, four at a time. */
export const FEW_COLLIDERS = 32;
