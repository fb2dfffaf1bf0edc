/**
 * A kinematic character controller: collide and slide, on shape casts. It is nearest to Fauerby, "Improved Collision
 * Detection and Response", 2003.
 *
 * A move depenetrates, slides horizontally (stepping up where it can), moves vertically, snaps to the ground, and
 * follows the platform underfoot. At a hit with normal n, the remaining motion m becomes m - (m·n) n. On a walkable
 * slope it becomes m - up (m·n) / (up·n), which keeps the horizontal speed. No state is kept between moves: the
 * character is a kinematic body.
 */
import { runCoroutine, type Coroutine, type Eventually } from '../../backends/eventually.ts';
import { InputError } from '../../input/error.ts';
import { Change } from '../../kernels/features/edits/constants.ts';
import { ONE_WAY_COSINE, ONE_WAY_LEVEL_SHARE } from '../../kernels/core/tolerances.ts';
import {
  add,
  compose,
  cross,
  directionOf,
  dot,
  invert,
  length,
  rotate,
  rotationOf,
  scale,
  subtract,
  tripleAt,
  unit,
  ZERO,
  type Triple,
} from '../../math/algebra.ts';
import { cos, sin } from '../../math/portable.ts';
import type { CharacterMove } from '../../options/characters.ts';
import type { Filter } from '../../options/queries.ts';
import { ownMaterialOf } from '../../shapes/compound.ts';
import { isScenery } from '../../shapes/core/prepared.ts';
import type { BodyDefinition } from '../bodies/definition.ts';
import { readBodies, type BodyStates } from '../bodies/reads.ts';
import { byDistance, probesOf, runProbes, type ProbeResult } from '../queries/probes.ts';
import { castRay, type Hit } from '../queries/rays.ts';
import type { HostState } from '../state/state.ts';

export interface CharacterState {
  /** Where the next step takes it. */
  position: [number, number, number];
  /** What it stands on, or `null` in the air or on too steep a slope. */
  ground: Obstacle | null;
  /** What it ran into on the way. */
  obstacles: Obstacle[];
}

export type Obstacle = Pick<Hit, 'body' | 'point' | 'normal'>;

/** The gap kept between the character and every surface, in metres. */
const SKIN = 0.01;
const MAX_SLIDES = 4;
const MIN_MOTION = 1e-6;
/** A convex character that a one-way body meets this squarely is wholly on its solid side. */
const UNDERFOOT_COSINE = 0.97;

/** An obstacle, and how far the character can go toward it. */
type SweepHit = Obstacle & { readonly child: number; readonly offset: Triple };

const projectOnPlane = (motion: Triple, normal: Triple): Triple => subtract(motion, scale(normal, dot(motion, normal)));
const obstacleOf = ({ body, point, normal }: Obstacle): Obstacle => ({ body, point, normal });

class CharacterMover {
  readonly obstacles: Obstacle[] = [];
  position: Triple = ZERO;
  private rotation: ArrayLike<number> = [];
  private readonly state: HostState;
  private readonly id: number;
  private readonly slot: number;
  private readonly up: Triple;
  private readonly options: Required<CharacterMove>;

  constructor(state: HostState, id: number, slot: number, move: CharacterMove) {
    const { stepHeight = 0.3, maxSlope = Math.PI / 4, snapDistance = 0.3 } = move;
    const gravity = tripleAt(state.stepper.settings.gravity);
    this.state = state;
    this.id = id;
    this.slot = slot;
    this.up = length(gravity) > 0 ? scale(unit(gravity), -1) : [0, 1, 0];
    this.options = {
      displacement: tripleAt(move.displacement),
      stepHeight,
      maxSlope,
      snapDistance,
      types: move.types ?? ['dynamic', 'kinematic', 'static'],
    };
  }

  *run(): Coroutine<CharacterState> {
    const { up, options } = this;
    const own = yield* this.stateOf(this.id);
    this.position = tripleAt(own.positions);
    this.rotation = own.rotations;
    yield* this.depenetrate();
    const wanted = tripleAt(options.displacement);
    const rise = dot(wanted, up);
    const startGround = yield* this.groundWithin(SKIN);
    yield* this.slide(projectOnPlane(wanted, up), startGround);
    yield* this.moveVertically(scale(up, rise));
    const ground =
      rise > 0 ? undefined : yield* this.groundWithin(startGround ? Math.max(options.snapDistance, SKIN) : SKIN);
    if (ground) this.position = add(this.position, ground.offset);
    if (startGround) {
      const carried = add(yield* this.platformMotion(startGround.body), yield* this.conveyorMotion(startGround));
      yield* this.slide(carried, undefined, startGround.body);
    }
    return { position: [...this.position], ground: ground ? obstacleOf(ground) : null, obstacles: this.obstacles };
  }

  private *stateOf(id: number): Coroutine<BodyStates> {
    const { backend, bodies } = this.state;
    return (yield readBodies(backend, Uint32Array.of(id), bodies.ids.slotsOf('moveCharacter', [id]), {})) as BodyStates;
  }

  private definitionOf(id: number): BodyDefinition {
    const { bodies } = this.state;
    return bodies.definitionOf(bodies.ids.slotOf('moveCharacter', id));
  }

  /** A body's one-way direction in the world, if it has one. */
  private *oneWayOf(id: number): Coroutine<Triple | undefined> {
    const { oneWay } = this.definitionOf(id).material;
    return oneWay && rotate(rotationOf((yield* this.stateOf(id)).rotations), directionOf(oneWay));
  }

  /** Whether a hit is on a one-way body that the character is part way through, and not on a lower level of it. */
  private *isPassingThrough(hit: ProbeResult, results: readonly ProbeResult[]): Coroutine<boolean> {
    const direction = yield* this.oneWayOf(hit.body);
    if (!direction) return false;
    const { children, radius } = this.definitionOf(this.id).shape;
    if (!children && -dot(hit.normal, direction) > UNDERFOOT_COSINE) return false;
    return results.some(
      ({ body, depth, normal, pointB }) =>
        body === hit.body &&
        depth > (dot(normal, direction) > ONE_WAY_COSINE ? -SKIN : SKIN + Math.max(hit.depth, 0)) &&
        dot(subtract(pointB, hit.pointB), direction) < ONE_WAY_LEVEL_SHARE * radius,
    );
  }

  /** Whether an overlap is one to move out of. A one-way body lifts the character only by as much as it has risen. */
  private *pushesOut(overlap: ProbeResult, results: readonly ProbeResult[]): Coroutine<boolean> {
    const { body, depth, normal } = overlap;
    if (depth <= 0 || this.definitionOf(body).type === 'dynamic') return false;
    const direction = yield* this.oneWayOf(body);
    if (!direction) return true;
    if (-dot(normal, direction) < ONE_WAY_COSINE || (yield* this.isPassingThrough(overlap, results))) return false;
    return depth <= SKIN / 2 + Math.max(-dot(yield* this.platformMotion(body), normal), 0);
  }

  private filter(): Filter {
    return {
      ignore: this.id,
      types: this.options.types,
      mask: this.state.bodies.definitionOf(this.slot).material.mask,
    };
  }

  /** Casts the character's shape against the bodies that it collides with. Results are sorted, the nearest first. */
  private *castSelf(from: Triple, direction: Triple, maxDistance: number): Coroutine<ProbeResult[]> {
    const { bodies, queries } = this.state;
    bodies.ids.slotOf('moveCharacter', this.id);
    bodies.edits.flush();
    const { shape, material } = bodies.definitionOf(this.slot);
    const probes = probesOf(shape, { shape: shape.source, position: from, rotation: this.rotation }, ZERO);
    const collides = ({ body, child }: ProbeResult): boolean => {
      if (!bodies.ids.has(body)) return false;
      const other = bodies.definitionOf(bodies.ids.slotOf('', body));
      return ((ownMaterialOf(other.shape, child)?.mask ?? other.material.mask) & material.group) !== 0;
    };
    const query = { ...this.filter(), direction, maxDistance };
    return (yield runProbes(queries, 'moveCharacter', query, probes, 'world', (all) =>
      all.filter(collides).toSorted(byDistance),
    )) as ProbeResult[];
  }

  private *sweep(from: Triple, motion: Triple, ignored = 0): Coroutine<SweepHit | undefined> {
    const distance = length(motion);
    if (distance < MIN_MOTION) return undefined;
    const direction = unit(motion);
    const results = yield* this.castSelf(from, direction, distance + 2 * SKIN);
    for (const result of results) {
      const { body, distance: hitDistance, normal, pointB } = result;
      const approach = dot(normal, direction);
      const free = hitDistance - SKIN / Math.max(approach, 0.5);
      if (body === ignored || approach < 1e-3 || free > distance || (yield* this.isPassingThrough(result, results)))
        continue;
      return {
        body,
        point: [...pointB],
        normal: [...subtract(ZERO, normal)],
        child: result.child,
        offset: scale(direction, Math.max(free, 0)),
      };
    }
    return undefined;
  }

  /** Moves out of static and kinematic bodies that overlap it. The solver pushes dynamic ones out of the way. */
  private *depenetrate(): Coroutine<void> {
    for (let round = 0; round < MAX_SLIDES; round++) {
      const results = yield* this.castSelf(this.position, this.up, 0);
      let deepest: ProbeResult | undefined;
      for (const result of results) if (!deepest && (yield* this.pushesOut(result, results))) deepest = result;
      if (!deepest) return;
      this.position = subtract(this.position, scale(deepest.normal, deepest.depth + SKIN));
    }
  }

  private isWalkable(normal: Triple): boolean {
    return dot(normal, this.up) >= cos(this.options.maxSlope) - 1e-6;
  }

  /**
   * Whether a hit is walkable ground. A capsule on a ledge has a slanted contact normal, so a short ray finds the
   * surface's own normal just beyond the point.
   */
  private *isGround({ point, normal }: SweepHit): Coroutine<boolean> {
    const { up } = this;
    if (this.isWalkable(normal) || dot(normal, up) < 0.01) return this.isWalkable(normal);
    const origin = add(subtract(point, scale(unit(projectOnPlane(normal, up)), SKIN / 4)), scale(up, SKIN));
    const hit = (yield castRay(this.state.queries, {
      ...this.filter(),
      origin,
      direction: scale(up, -1),
      maxDistance: 2 * SKIN,
    })) as Hit | null;
    return hit !== null && hit.distance > 0 && this.isWalkable(hit.normal);
  }

  private *groundWithin(depth: number, from = this.position): Coroutine<SweepHit | undefined> {
    const hit = yield* this.sweep(from, scale(this.up, -depth));
    return hit && (yield* this.isGround(hit)) ? hit : undefined;
  }

  /** Sweeps up, forward and down. Keeps the result if it lands on ground no more than `stepHeight` higher. */
  private *stepUp(motion: Triple, startGround: SweepHit): Coroutine<boolean> {
    const { up, options } = this;
    const lift = scale(up, options.stepHeight);
    const raised = add(this.position, (yield* this.sweep(this.position, lift))?.offset ?? lift);
    const onward = (yield* this.sweep(raised, motion))?.offset ?? motion;
    if (length(onward) < length(motion) / 10) return false;
    const landing = yield* this.groundWithin(options.stepHeight + SKIN, add(raised, onward));
    if (!landing || dot(subtract(landing.point, startGround.point), up) > options.stepHeight + SKIN / 10) return false;
    const end = add(add(raised, onward), landing.offset);
    if (dot(subtract(end, this.position), up) < SKIN / 100) return false;
    this.position = end;
    return true;
  }

  /** Walks up slopes, climbs steps, and slides along anything steeper as along an upright wall. */
  private *slide(wanted: Triple, startGround: SweepHit | undefined, ignored = 0): Coroutine<void> {
    const { up } = this;
    let motion = wanted;
    for (let round = 0; round < MAX_SLIDES && dot(motion, wanted) > 0; round++) {
      const hit = yield* this.sweep(this.position, motion, ignored);
      this.position = add(this.position, hit?.offset ?? motion);
      if (!hit) return;
      const { normal } = hit;
      motion = subtract(motion, hit.offset);
      if (this.isWalkable(normal)) {
        motion = subtract(motion, scale(up, dot(motion, normal) / dot(up, normal)));
        continue;
      }
      const wall = projectOnPlane(normal, up);
      const level = projectOnPlane(motion, up);
      const isUpright = length(wall) > 0.1;
      // A flat-bottomed shape must advance by more than the skin width before any of it is over a ledge.
      const attempts = isUpright ? [level, subtract(level, scale(unit(wall), 1.5 * SKIN))] : [];
      for (const attempt of attempts) if (startGround && (yield* this.stepUp(attempt, startGround))) return;
      this.obstacles.push(obstacleOf(hit));
      motion = isUpright ? projectOnPlane(level, unit(wall)) : projectOnPlane(motion, normal);
    }
  }

  /** Rises or falls, and slips off what is too steep to stand on. */
  private *moveVertically(wanted: Triple): Coroutine<void> {
    let motion = wanted;
    let previousNormal: Triple | undefined;
    for (let round = 0; round < MAX_SLIDES; round++) {
      const hit = yield* this.sweep(this.position, motion);
      this.position = add(this.position, hit?.offset ?? motion);
      if (!hit || (yield* this.isGround(hit))) return;
      this.obstacles.push(obstacleOf(hit));
      motion = projectOnPlane(subtract(motion, hit.offset), hit.normal);
      if (previousNormal && dot(motion, previousNormal) < 0) {
        const crease = cross(previousNormal, hit.normal);
        motion = scale(crease, dot(crease, motion) / Math.max(dot(crease, crease), MIN_MOTION));
      }
      previousNormal = hit.normal;
    }
  }

  /** How far a body's surface velocity will carry the character in the next step. */
  private *conveyorMotion({ body, child, normal }: SweepHit): Coroutine<Triple> {
    const { shape, material } = this.definitionOf(body);
    const surfaceVelocity = ownMaterialOf(shape, child)?.surfaceVelocity ?? material.surfaceVelocity;
    if (!surfaceVelocity) return ZERO;
    const velocity = rotate(rotationOf((yield* this.stateOf(body)).rotations), tripleAt(surfaceVelocity));
    return scale(projectOnPlane(velocity, normal), this.state.stepper.settings.timeStep);
  }

  /** How far a body will carry the character in the next step. */
  private *platformMotion(body: number): Coroutine<Triple> {
    const { stepper } = this.state;
    const { type, centred } = this.definitionOf(body);
    if (type === 'static') return ZERO;
    const { positions, rotations, velocities, angularVelocities } = yield* this.stateOf(body);
    const centre = compose(
      { position: tripleAt(positions), rotation: rotationOf(rotations) },
      invert(centred.origin),
    ).position;
    const turn = scale(tripleAt(angularVelocities), stepper.settings.timeStep);
    const angle = Math.max(length(turn), MIN_MOTION);
    const arm = subtract(this.position, centre);
    const turned = rotate(rotationOf([...scale(turn, sin(angle / 2) / angle), cos(angle / 2)]), arm);
    return add(scale(tripleAt(velocities), stepper.settings.timeStep), subtract(turned, arm));
  }
}

export function moveCharacter(state: HostState, id: number, move: CharacterMove): Eventually<CharacterState> {
  const { bodies, stepper } = state;
  const slot = bodies.ids.slotOf('moveCharacter', id);
  const { type, shape } = bodies.definitionOf(slot);
  if (type !== 'kinematic') throw new InputError(`moveCharacter: the body must be kinematic, not ${type}`);
  if (isScenery(shape))
    throw new InputError(`moveCharacter: the body must be convex or a compound, not a ${shape.source.type}`);
  function* moveAndSetTarget(): Coroutine<CharacterState> {
    const result = yield* new CharacterMover(state, id, slot, move).run();
    bodies.setTarget(
      'moveCharacter',
      bodies.ids.slotOf('moveCharacter', id),
      result,
      stepper.settings.timeStep,
      Change.character,
    );
    return result;
  }
  return runCoroutine(moveAndSetTarget());
}
