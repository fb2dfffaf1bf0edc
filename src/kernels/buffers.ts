import { tgpu, d } from 'typegpu';
import { Event, Touch } from './events/schemas.ts';
import { Actor } from './gameplay/schemas.ts';
import { Backlog, Block, Cluster, Expansion, Ordered } from './gravity/schemas.ts';
import { Joint, JointReport, JointSpec, Link } from './joints/schemas.ts';
import { Collider, Emitter, Particle, ParticleHit } from './particles/schemas.ts';
import { Body, Edit, Frame, Kick, Material, Motion, Screw } from './bodies/schemas.ts';
import { Pair, Proxy, Volume, VolumeReport } from './broadphase/schemas.ts';
import { Manifold } from './narrowphase/schemas.ts';
import { Contact, Node, Patch, Rebound, Tally } from './solver/schemas.ts';
import { Candidate, Collision, Report } from './queries/schemas.ts';
import { Params } from './schemas.ts';
import { Rest } from './sleep/schemas.ts';

const list = <T extends d.AnyWgslData>(
  element: T,
): { storage: (count: number) => d.WgslArray<T>; access: 'mutable' } => ({
  storage: d.arrayOf(element) as (count: number) => d.WgslArray<T>,
  access: 'mutable',
});

/** Every buffer. A kernel is bound only to those that it uses, and may use seven besides `counters` and `params`. */
export const buffers = tgpu.bindGroupLayout({
  counters: list(d.atomic(d.u32)),
  params: { uniform: Params },

  bodies: list(Body),
  frames: list(Frame),
  materials: list(Material),
  motions: list(Motion),
  loads: list(Screw),
  kicks: list(Kick),
  rebounds: list(Rebound),
  proxies: list(Proxy),
  entries: list(Volume),
  nodes: list(Node),
  rests: list(Rest),
  velocityTallies: list(Tally),
  travelTallies: list(Tally),
  passingTallies: list(Tally),

  cellSizes: list(d.atomic(d.u32)),
  cellStarts: list(d.u32),

  pairs: list(Pair),
  manifolds: list(Manifold),
  freePairs: list(d.u32),
  uncoloured: list(d.u32),
  keys: list(d.u32),
  order: list(d.u32),

  contacts: list(Contact),
  patches: list(Patch),

  jointSpecs: list(JointSpec),
  joints: list(Joint),
  links: list(Link),
  jointPlan: list(d.u32),
  jointReports: list(JointReport),

  touches: list(Touch),
  events: list(Event),

  actors: list(Actor),
  gameplay: list(d.u32),
  poses: list(d.vec4f),

  attractors: list(d.vec4f),
  ordered: list(Ordered),
  curveKeys: list(d.vec2u),
  curveOrder: list(d.u32),
  curveSpare: list(d.u32),
  pulls: list(d.vec3f),
  blocks: list(Block),
  expansions: list(Expansion),
  backlogs: list(Backlog),
  clusters: list(Cluster),

  particles: list(Particle),
  particlePulls: list(d.vec3f),
  particleHits: list(ParticleHit),
  emitters: list(Emitter),
  colliders: list(Collider),

  edits: list(Edit),
  readSlots: list(d.u32),
  readings: list(d.f32),
  geometry: list(d.vec4u),
  staging: list(d.u32),
  rays: list(d.u32),
  hits: list(d.u32),
  probes: list(Body),
  probeVelocities: list(d.vec3f),
  candidates: list(Candidate),
  collisions: list(Collision),
  reports: list(Report),
  volumeReports: list(VolumeReport),
});

export type BufferName = keyof typeof buffers.entries;

const TALLIES = ['velocityTallies', 'travelTallies', 'passingTallies'] as const;

/** Buffers of a pool have as many elements as each other, and grow together. */
export const pools = {
  counters: ['counters'],
  params: ['params'],
  bodies: [
    'bodies',
    'frames',
    'materials',
    'motions',
    'loads',
    'kicks',
    'rebounds',
    'proxies',
    'nodes',
    'rests',
    ...TALLIES,
  ],
  cells: ['cellSizes', 'cellStarts'],
  entries: ['entries'],
  pairs: ['pairs', 'manifolds', 'freePairs', 'uncoloured', 'keys', 'order'],
  contacts: ['contacts', 'patches'],
  attractors: ['attractors', 'ordered', 'curveKeys', 'curveOrder', 'curveSpare', 'pulls'],
  blocks: ['blocks', 'expansions'],
  backlogs: ['backlogs'],
  clusters: ['clusters'],
  particles: ['particles'],
  particlePulls: ['particlePulls'],
  particleHits: ['particleHits'],
  emitters: ['emitters'],
  colliders: ['colliders'],
  joints: ['jointSpecs', 'joints', 'links'],
  jointPlan: ['jointPlan'],
  jointReports: ['jointReports'],
  touches: ['touches'],
  events: ['events'],
  actors: ['actors'],
  gameplay: ['gameplay'],
  poses: ['poses'],
  edits: ['edits'],
  readSlots: ['readSlots'],
  readings: ['readings'],
  geometry: ['geometry'],
  staging: ['staging'],
  rays: ['rays'],
  hits: ['hits'],
  probes: ['probes', 'probeVelocities'],
  candidates: ['candidates', 'collisions'],
  reports: ['reports'],
  volumeReports: ['volumeReports'],
} satisfies Record<string, BufferName[]>;

/** Kernels mostly use their own record of these, and the host none, so the CPU stores them field by field. */
export const interleaved: BufferName[] = ['kicks', 'contacts', 'patches'];

/** Kernels rely on these starting as zeros. The others are written before they are read. */
export const zeroed: BufferName[] = [
  'counters',
  'bodies',
  'proxies',
  'nodes',
  'rests',
  'rebounds',
  ...TALLIES,
  'cellSizes',
  'keys',
  'touches',
  'gameplay',
];
