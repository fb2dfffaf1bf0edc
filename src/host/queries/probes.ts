import type { Eventually } from '../../backends/eventually.ts';
import { Body, Collision, Counter } from '../../generated/layout.ts';
import { RESERVED_CANDIDATES } from '../../kernels/queries/constants.ts';
import {
  add,
  compose,
  IDENTITY,
  IDENTITY_POSE,
  invert,
  rotationOf,
  subtract,
  tripleAt,
  ZERO,
  type Pose,
  type Triple,
} from '../../math/algebra.ts';
import type { PlacedShape } from '../../options/queries.ts';
import { probeCommands } from '../../pipeline/queries.ts';
import { partsOf } from '../../shapes/compound.ts';
import type { PreparedShape } from '../../shapes/core/prepared.ts';
import { wholeChildOf, writeShape } from '../bodies/body-record.ts';
import { writeLocation } from '../core/locations.ts';
import { Records } from '../core/records.ts';
import type { QueryContext, QueryParams } from './context.ts';

/** A convex shape or a mesh, placed for a query. */
export interface Probe {
  readonly shape: PreparedShape;
  readonly pose: Pose;
  readonly child: number;
  readonly velocity: Triple;
}

/** A placed shape as probes, one for each part. Positions are taken from `origin` in double precision. */
export function probesOf(
  shape: PreparedShape,
  { position = ZERO, rotation = IDENTITY }: PlacedShape,
  origin: Triple,
  velocity = ZERO,
): Probe[] {
  const placed = { position: subtract(tripleAt(position), origin), rotation: rotationOf(rotation) };
  if (shape.children)
    return partsOf(shape).map((part) => ({
      shape: part.shape,
      pose: compose(placed, part.pose),
      child: part.number,
      velocity,
    }));
  const pose = shape.origin === IDENTITY_POSE ? placed : compose(placed, invert(shape.origin));
  return [{ shape, pose, child: wholeChildOf(shape), velocity }];
}

/** The result for one candidate pair: a `Collision` record. */
export interface ProbeResult {
  readonly probe: number;
  readonly body: number;
  readonly child: number;
  readonly depth: number;
  readonly distance: number;
  readonly normal: Triple;
  readonly pointA: Triple;
  readonly pointB: Triple;
}

/** The nearest first, then the deepest, then in an order that does not depend on how they were found. */
export function byDistance(p: ProbeResult, q: ProbeResult): number {
  return p.distance - q.distance || q.depth - p.depth || p.body - q.body || p.child - q.child || p.probe - q.probe;
}

/** `Collision` records, in no order. They are valid only until the next query. */
export class ProbeResults {
  readonly count: number;
  private readonly floats: Float32Array;
  private readonly probes: readonly Probe[];
  private words: Uint32Array | undefined;

  constructor(floats: Float32Array, count: number, probes: readonly Probe[]) {
    this.floats = floats;
    this.count = count;
    this.probes = probes;
  }

  float(index: number, field: number): number {
    return this.floats[index * Collision.words + field];
  }

  word(index: number, field: number): number {
    this.words ??= new Uint32Array(this.floats.buffer, this.floats.byteOffset, this.floats.length);
    return this.words[index * Collision.words + field];
  }

  at(index: number): ProbeResult {
    const [start, probe] = [index * Collision.words, this.word(index, Collision.probe)];
    const { position } = this.probes[probe].pose;
    return {
      probe,
      body: this.word(index, Collision.body),
      child: this.word(index, Collision.child),
      depth: this.float(index, Collision.depth),
      distance: this.float(index, Collision.distance),
      normal: tripleAt(this.floats, start + Collision.normal),
      pointA: add(position, tripleAt(this.floats, start + Collision.pointA)),
      pointB: add(position, tripleAt(this.floats, start + Collision.pointB)),
    };
  }
}

/** Reused buffers for queries of one or two probes. Reuse is safe, as back ends copy uploads. */
const PREALLOCATED = [1, 2].map(allocateProbes);

function allocateProbes(count: number): { records: Records; velocities: Records; bytes: Uint8Array[] } {
  const [records, velocities] = [new Records(count * Body.words), new Records(count * 4)];
  return { records, velocities, bytes: [records.bytes(), velocities.bytes()] };
}

/** Tests probes against the world's bodies, or in adjacent pairs (0 with 1, 2 with 3). */
export function runProbes<T>(
  context: QueryContext,
  where: string,
  query: QueryParams,
  probes: readonly Probe[],
  against: 'world' | 'neighbour',
  finish: (results: ProbeResults) => T,
): Eventually<T> {
  const { backend, bodies } = context;
  bodies.geometry.store(probes.map(({ shape }) => shape));
  backend.reserve('probes', probes.length);
  backend.reserve('candidates', RESERVED_CANDIDATES);
  const { records, velocities, bytes } = PREALLOCATED[probes.length - 1] ?? allocateProbes(probes.length);
  let kinds = 0;
  probes.forEach(({ shape, pose, child, velocity }, index) => {
    const at = index * Body.words;
    writeShape(records, at, shape, bodies.geometry.rowOf(shape), 0, child);
    writeLocation(records.floats, at + Body.position, at + Body.remainder, pose.position);
    records.setRotation(at + Body.rotation, pose.rotation);
    velocities.setVector(4 * index, velocity);
    kinds |= 1 << shape.kind;
  });
  const job = context.job(where, query, against === 'world', {
    uploads: { probes: bytes[0], probeVelocities: bytes[1] },
    commands: probeCommands(probes.length, kinds, against === 'world' ? bodies.history.kinds : undefined),
  });
  return backend.fetch(job, {
    buffer: 'collisions',
    decode: (floats, counters) => finish(new ProbeResults(floats, counters[Counter.candidates], probes)),
  });
}
