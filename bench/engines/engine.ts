import type { States } from '../../scenes/accuracy.ts';
import type { BodyOptions, Scene, Shape, Timing, Vector, WorldOptions } from '../../src/index.ts';
import { wallsOf } from '../../src/host/bodies/walls.ts';

/** A value, or from a GPU a promise of one. */
type MaybePromise<T> = T | Promise<T>;

/** The per-body calls and queries that a game makes. Each query returns the number of bodies that it found. */
export interface GameApi {
  add(body: BodyOptions): void;
  /** Of the dynamic bodies. */
  removeOldest(): void;
  /** Gives the nth oldest dynamic body an impulse. */
  push(nth: number, impulse: Vector): void;
  /** Returns, or resolves, once the engine has applied the calls above. */
  finish(): MaybePromise<unknown>;
  /** Puts every body's position and rotation in a typed array, by the engine's quickest way. */
  readPoses(): MaybePromise<unknown>;
  castRay(origin: Vector, direction: Vector, maxDistance: number): MaybePromise<number>;
  castShape(probe: ProbeName, origin: Vector, direction: Vector, maxDistance: number): MaybePromise<number>;
  overlap(probe: ProbeName, position: Vector): MaybePromise<number>;
  /** Gives the number of contacts that began or ended in the last step. */
  takeEvents(): MaybePromise<number>;
}

/** The shapes that queries are made with. */
export const PROBES = {
  ball: { type: 'sphere', radius: 1 },
  capsule: { type: 'capsule', radius: 0.4, halfHeight: 0.5 },
  box: { type: 'box', halfExtents: [0.5, 0.5, 0.5] },
  cylinder: { type: 'cylinder', radius: 0.5, halfHeight: 0.5 },
} as const satisfies Record<string, Shape>;
export type ProbeName = keyof typeof PROBES;

/** An engine's own form of each. */
export function probesAs<T>(make: (shape: Shape) => T): Record<string, T> {
  return Object.fromEntries(Object.entries(PROBES).map(([name, shape]) => [name, make(shape)]));
}

export interface Snapshots {
  save(): MaybePromise<Uint8Array>;
  /** After it, only `step`, `save` and `restore` may be called. */
  restore(bytes: Uint8Array): MaybePromise<unknown>;
}

/** A scene loaded into one engine, with damping off, and sleeping off unless it was asked for. */
export interface Simulation {
  /** Returns, or resolves, once the steps have been computed. */
  step(count: number): MaybePromise<void>;
  /** In the scene's order. */
  states(): MaybePromise<States>;
  profile?(): Promise<Omit<Timing, 'stages'> & { hostTime?: number }>;
  /** Makes characters of the bodies with these indices. Its result moves each of them before each of some steps. */
  characters?(indices: readonly number[]): (displacements: Float32Array, steps: number) => MaybePromise<void>;
  readonly api?: GameApi;
  readonly snapshots?: Snapshots;
  dispose(): void;
}

export type Engine = (scene: Scene, sleeps?: boolean) => Promise<Simulation>;

export interface LoadedEngine {
  readonly engine: Engine;
  /** Scree's world options, for benchmarks of calls that only it has. */
  readonly options?: WorldOptions;
  /** Steps timed together. A GPU is timed over several, so that the wait for its answer is not counted in each. */
  readonly batch?: number;
}

export type PlainBody = BodyOptions &
  Required<
    Pick<
      BodyOptions,
      'type' | 'density' | 'friction' | 'restitution' | 'position' | 'rotation' | 'velocity' | 'angularVelocity'
    >
  >;

const ZERO = [0, 0, 0];

/** The fields of each shape that peers' adapters pass on. */
const SHAPE_FIELDS: Partial<Record<Shape['type'], string>> = {
  sphere: 'radius',
  box: 'halfExtents',
  ellipsoid: 'radii',
  capsule: 'radius halfHeight',
  cylinder: 'radius halfHeight',
  hull: 'points',
  mesh: 'vertices indices',
  heightfield: 'heights rows columns scale',
  compound: 'children',
};

function refuseOthers(what: string, given: object, known: string): void {
  const names = known.split(' ');
  const [other] = Object.entries(given).find(([name, value]) => value !== undefined && !names.includes(name)) ?? [];
  if (other) throw new Error(`The peers' adapters have no ${other} on a ${what}`);
}

const checked = new WeakSet<Shape>();

/** Throws for a shape that a peer would take as a different one, and so be timed on another scene. */
function checkShape(shape: Shape): void {
  if (checked.has(shape)) return;
  if (!SHAPE_FIELDS[shape.type]) throw new Error(`The peers' adapters have no ${shape.type}`);
  refuseOthers(shape.type, shape, `type ${SHAPE_FIELDS[shape.type]}`);
  for (const child of shape.type === 'compound' ? shape.children : []) {
    refuseOthers("compound's child", child, 'shape position rotation');
    if (child.shape.type === 'compound') throw new Error("The peers' adapters have no compound in a compound");
    checkShape(child.shape);
  }
  checked.add(shape);
}

/** With Scree's defaults written out, for peers. */
export function plainBody(body: BodyOptions): PlainBody {
  checkShape(body.shape);
  const { type = 'dynamic', density = 1000, friction = 0.5, restitution = 0, shape, mass, events } = body;
  const { position = ZERO, rotation = [0, 0, 0, 1], velocity = ZERO, angularVelocity = ZERO } = body;
  return { type, shape, density, mass, friction, restitution, events, position, rotation, velocity, angularVelocity };
}

/** The scene's bodies, followed by static boxes for the walls of its bounds. */
export function bodiesOf({ bodies = [], world }: Scene): BodyOptions[] {
  const walls = world?.bounds ? wallsOf(world.bounds) : undefined;
  const wallBodies = (walls?.shapes ?? []).map((shape, at) => ({
    shape,
    type: walls!.type,
    friction: walls!.friction,
    restitution: walls!.restitution,
    position: Array.from(walls!.positions!).slice(3 * at, 3 * at + 3),
  }));
  return [...(bodies as BodyOptions[]), ...wallBodies];
}

export function gravityOf({ world }: Scene): number[] {
  return Array.from(world?.gravity ?? [0, -9.81, 0]);
}

const EGG_POINTS = 42;

/** No peer has ellipsoids, so they get a hull of points on the surface. */
export function hullPointsOf(shape: Extract<Shape, { type: 'hull' | 'ellipsoid' }>): Float32Array {
  if (shape.type === 'hull') return new Float32Array(Array.from(shape.points as number[]).flat());
  const points = Array.from({ length: EGG_POINTS }, (_, at) => {
    const [y, angle] = [(2 * at + 1) / EGG_POINTS - 1, at * Math.PI * (3 - Math.sqrt(5))];
    return [Math.sqrt(1 - y * y) * Math.cos(angle), y, Math.sqrt(1 - y * y) * Math.sin(angle)];
  });
  return new Float32Array(points.flat().map((part, at) => part * shape.radii[at % 3]));
}

/** Packs each body's position, rotation, velocity and spin. */
export function statesOf<Body>(bodies: readonly Body[], partsOf: (body: Body) => number[][]): States {
  const all = bodies.map(partsOf);
  const [positions, rotations, velocities, angularVelocities] = [0, 1, 2, 3].map((part) =>
    Float32Array.from(all.flatMap((parts) => parts[part])),
  );
  return { positions: new Float64Array(positions), rotations, velocities, angularVelocities };
}
