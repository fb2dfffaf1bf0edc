import type { Backend, Job } from '../../backends/backend.ts';
import { Character, Kind, Move } from '../../generated/layout.ts';
import { InputError } from '../../input/error.ts';
import { ANY, checkNumbers } from '../../input/values.ts';
import { Flag, NONE } from '../../kernels/core/constants.ts';
import { KEPT_WORDS, MoveAction } from '../../kernels/features/characters/constants.ts';
import { ZERO } from '../../math/algebra.ts';
import { cos } from '../../math/portable.ts';
import { CHARACTER_MASS, HEIGHT, type CharacterMoves } from '../../options/characters.ts';
import { run } from '../../pipeline/commands.ts';
import { isScenery } from '../../shapes/core/prepared.ts';
import type { Bodies } from '../bodies/bodies.ts';
import type { BodyDefinition } from '../bodies/definition.ts';
import { slotOfId } from '../core/ids.ts';
import { Records } from '../core/records.ts';

const DEFAULT_MASS = 70;
const CROUCHING = new Set<number>([Kind.capsule, Kind.cylinder, Kind.box]);

const canWalk = ({ type, shape }: BodyDefinition): boolean => type === 'kinematic' && !isScenery(shape);

/** Gives a record to each body that has been moved as a character, and queues their moves. */
export class Characters {
  /** Records ever used. Kernels visit them all. */
  count = 0;
  private readonly backend: Backend;
  private readonly bodies: Bodies;
  /** By a body's slot. */
  private readonly indices = new Map<number, number>();
  private free: number[] = [];
  private moves = new Records(Move.words);
  /** Where each record's queued move starts. A later move replaces it. */
  private readonly queued = new Map<number, number>();
  private enrolled: { groups: number; revision: number } | undefined;

  constructor(backend: Backend, bodies: Bodies) {
    this.backend = backend;
    this.bodies = bodies;
  }

  /** `NONE` if the body has no record. */
  indexOf(slot: number): number {
    return this.indices.get(slot) ?? NONE;
  }

  move(where: string, slots: ArrayLike<number>, moves: CharacterMoves): void {
    const { displacement, displacements, masses, crouches } = moves;
    if (!displacement === !displacements) throw new InputError(`${where}: give either displacement or displacements`);
    if (displacements) checkNumbers(`${where}: displacements`, displacements, 3 * slots.length, ANY);
    if (masses) checkNumbers(`${where}: masses`, masses, slots.length, CHARACTER_MASS);
    if (crouches) checkNumbers(`${where}: crouches`, crouches, slots.length, HEIGHT);
    for (let at = 0; at < slots.length; at++) {
      const fault = this.faultOf(slots[at], crouches?.[at] ?? moves.crouch ?? 0);
      if (fault)
        throw new InputError(`${where}: ${where === 'moveCharacter' ? 'the body' : `ids[${at}]`} must be ${fault}`);
    }
    this.write(slots, moves, MoveAction.request);
  }

  /** Gives default options to the kinematic bodies in these groups that have no record, so that a kernel can move them. */
  enrol(groups: number): void {
    const { bodies, enrolled } = this;
    if (groups === 0 || (enrolled?.groups === groups && enrolled.revision === bodies.kinematicRevision)) return;
    this.enrolled = { groups, revision: bodies.kinematicRevision };
    const slots = bodies.ids.choose('', undefined)[1].filter((slot) => {
      const definition = bodies.definitionOf(slot);
      return canWalk(definition) && (definition.material.group & groups) !== 0 && !this.indices.has(slot);
    });
    this.write(slots, { displacement: ZERO }, 0);
  }

  /** Frees the records of bodies that have been removed. */
  detach(slots: ArrayLike<number>): void {
    for (let at = 0; at < slots.length && this.indices.size > 0; at++) {
      const index = this.indices.get(slots[at]);
      if (index === undefined) continue;
      const start = this.queue(index);
      this.moves.words.fill(0, start, start + Move.words);
      this.moves.words[start + Move.index] = index;
      this.moves.words[start + Move.actions] = MoveAction.clear;
      this.indices.delete(slots[at]);
      this.free.push(index);
    }
  }

  /** The job that sends the queued moves, which the caller must run after the bodies' edits. */
  take(): Job {
    const count = this.queued.size;
    this.queued.clear();
    this.backend.reserve('moves', count);
    return { uploads: { moves: this.moves.bytes(count * Move.words) }, commands: [run('requestMoves', count)] };
  }

  flush(): void {
    if (this.queued.size > 0) this.backend.run(this.take());
  }

  /** Takes the records that a snapshot has kept. */
  load(kept: Uint32Array): void {
    this.count = kept.length / KEPT_WORDS;
    this.indices.clear();
    this.free = [];
    this.enrolled = undefined;
    for (let index = 0; index < this.count; index++) {
      const id = kept[index * KEPT_WORDS + Character.asked + Move.id];
      if (id === 0) this.free.push(index);
      else this.indices.set(slotOfId(id), index);
    }
  }

  private faultOf(slot: number, crouch: number): string | undefined {
    const { type, shape, centred } = this.bodies.definitionOf(slot);
    if (type !== 'kinematic') return `kinematic, not ${type}`;
    if (isScenery(shape)) return `convex or a compound, not a ${shape.source.type}`;
    if (crouch > 0 && !CROUCHING.has(centred.kind))
      return 'a plain capsule, cylinder or box, about its own centre, to crouch';
    return undefined;
  }

  private queue(index: number): number {
    let start = this.queued.get(index);
    if (start !== undefined) return start;
    start = this.queued.size * Move.words;
    this.queued.set(index, start);
    this.moves = this.moves.holding(start + Move.words);
    this.moves.words[start + Move.actions] = 0;
    return start;
  }

  private write(slots: ArrayLike<number>, moves: CharacterMoves, action: number): void {
    const { bodies, indices } = this;
    const { displacements, masses, crouches, stepHeight = 0.3, maxSlope = Math.PI / 4, snapDistance = 0.3 } = moves;
    const minCosine = cos(maxSlope) - 1e-6;
    const types = moves.types?.reduce((flags, type) => flags | Flag[type], 0) ?? Flag.anyType;
    this.backend.reserve('characters', Math.max(this.count, indices.size + slots.length));
    for (let at = 0; at < slots.length; at++) {
      const slot = slots[at];
      const known = indices.get(slot);
      const index = known ?? this.free.pop() ?? this.count++;
      if (known === undefined) indices.set(slot, index);
      const start = this.queue(index);
      const { floats, words } = this.moves;
      const given = bodies.definitionOf(slot).mass ?? DEFAULT_MASS;
      this.moves.setVector(start + Move.displacement, displacements ?? moves.displacement!, displacements ? 3 * at : 0);
      words[start + Move.id] = bodies.ids.idOf(slot);
      floats[start + Move.stepHeight] = stepHeight;
      floats[start + Move.minCosine] = minCosine;
      floats[start + Move.snapDistance] = snapDistance;
      floats[start + Move.mass] = Math.min(masses?.[at] ?? moves.mass ?? given, CHARACTER_MASS.max) / bodies.scale.unit;
      words[start + Move.types] = types;
      floats[start + Move.crouch] = crouches?.[at] ?? moves.crouch ?? 0;
      words[start + Move.index] = index;
      words[start + Move.actions] |= action | (known === undefined ? MoveAction.clear : 0);
    }
  }
}
