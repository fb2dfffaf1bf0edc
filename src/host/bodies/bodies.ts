import type { Backend } from '../../backends/backend.ts';
import { Body, Edit, Kind } from '../../generated/layout.ts';
import { InputError } from '../../input/error.ts';
import { Flag } from '../../kernels/core/constants.ts';
import { Change } from '../../kernels/features/edits/constants.ts';
import { IDENTITY, ZERO, type Pose } from '../../math/algebra.ts';
import { MAX_BODIES, type BulkChanges, type Destination } from '../../options/bodies.ts';
import type { Bounds } from '../../options/world.ts';
import type { PreparedShape } from '../../shapes/core/prepared.ts';
import { checkDistinct, Ids, slotOfId, type SavedIds } from '../core/ids.ts';
import type { MassScale } from '../core/masses.ts';
import { wholeChildOf, writeFrame, writeMass, writeOneWay, writeShape } from './body-record.ts';
import { columnsOf, type Column, type Columns } from './columns.ts';
import { attractingMassOf, definitionAt, needsRebuilding, type BodyDefinition } from './definition.ts';
import { EditQueue } from './edit-queue.ts';
import type { Geometry } from './geometry.ts';
import { massOf } from './mass.ts';
import { materialOfPart, writeMaterial, type Material } from './material.ts';
import { WALLS, wallsOf } from './walls.ts';

/**
 * Accumulated over every body that the world has held, so that a step can skip unused stages: bit masks of shape kinds
 * and traits, and the range of dynamic masses.
 */
export interface BodyFeatures {
  kinds: number;
  traits: number;
  bouncy: boolean;
  /** Whether any user kernel reads contacts. */
  readsContacts: boolean;
  lightest: number;
  heaviest: number;
}

const NO_FEATURES: BodyFeatures = {
  kinds: 0,
  traits: 0,
  bouncy: false,
  readsContacts: false,
  lightest: Number.MAX_VALUE,
  heaviest: 0,
};
const ZEROS: Column = { values: ZERO, stride: 0 };
const IDENTITIES: Column = { values: IDENTITY, stride: 0 };

/**
 * Turns calls that add, change, push and remove bodies into edits. Each call checks everything before it queues any.
 */
export class Bodies {
  readonly ids = new Ids('body');
  readonly edits: EditQueue;
  readonly geometry: Geometry;
  scale: MassScale;
  history: BodyFeatures = { ...NO_FEATURES };
  /** Per compound's slot, the hidden ids of its parts. */
  parts = new Map<number, number[]>();
  /** Increases when a body is added or removed, or its definition changes. */
  revision = 0;
  /** How many times a body has changed its type. */
  retyped = 0;
  private readonly backend: Backend;
  private definitions: (BodyDefinition | undefined)[] = [];

  constructor(backend: Backend, geometry: Geometry, scale: MassScale) {
    this.scale = scale;
    this.backend = backend;
    this.edits = new EditQueue(backend);
    this.geometry = geometry;
  }

  addWalls(bounds: Bounds | undefined): void {
    if (!bounds) return;
    const [columns, definitions] = this.prepareChanges('bounds', wallsOf(bounds), WALLS);
    definitions.forEach((definition, index) =>
      this.write(slotOfId(this.ids.takeHidden()), definition, columns, index, Flag.wall),
    );
  }

  definitionOf(slot: number): BodyDefinition {
    return this.definitions[slot]!;
  }

  /** The slots of a compound's parts. */
  partsOf(slot: number): number[] | undefined {
    return this.parts.get(slot)?.map(slotOfId);
  }

  add(where: string, options: BulkChanges, count: number): Uint32Array {
    if (!options.shape && !options.shapes) throw new InputError(`${where}: shape is missing`);
    const [columns, definitions] = this.prepareChanges(where, options, count);
    const ids = new Uint32Array(count);
    for (let index = 0; index < count; index++) {
      ids[index] = this.ids.take();
      this.write(slotOfId(ids[index]), definitions[index], columns, index);
    }
    return ids;
  }

  /** Replaces the bodies with a snapshot's. The caller writes their records, or calls `writeAll`. */
  load(
    ids: SavedIds,
    definitions: (BodyDefinition | undefined)[],
    parts: Map<number, number[]>,
    scale: MassScale,
  ): void {
    for (let slot = 0; slot < Math.max(definitions.length, this.definitions.length); slot++) {
      const [old, definition] = [this.definitions[slot], definitions[slot]];
      if (old?.shape === definition?.shape) continue;
      if (old) this.geometry.use(old.shape, -1);
      if (definition) this.geometry.use(definition.shape, 1);
    }
    this.ids.load(ids);
    this.definitions = definitions;
    this.parts = parts;
    this.scale = scale;
    this.revision++;
  }

  /** Writes every body as if it were new, with its state taken from `states` by slot. */
  writeAll(states: Columns): void {
    const { definitions } = this;
    this.definitions = [];
    this.history = { ...NO_FEATURES };
    definitions.forEach((definition, slot) => {
      if (!definition) return;
      // `write` increments the shape's reference count again, and pops the parts' ids from the free list.
      this.geometry.use(definition.shape, -1);
      for (const id of this.parts.get(slot)?.toReversed() ?? []) this.ids.releaseHidden(id);
      this.write(slot, definition, states, slot, this.ids.idOf(slot) ? 0 : Flag.wall);
    });
    this.edits.flush();
  }

  /** Visits each slot that has a hull or a mesh, with its row in `geometry`. */
  visitRows(visit: (slot: number, row: number) => void): void {
    const visitShape = (shape: PreparedShape, slot: number): void =>
      shape.geometry && visit(slot, this.geometry.rowOf(shape));
    this.definitions.forEach((definition, slot) => {
      if (!definition) return;
      visitShape(definition.centred, slot);
      definition.centred.parts?.forEach(({ shape }, child) =>
        visitShape(shape, slotOfId(this.parts.get(slot)![child])),
      );
    });
  }

  set(where: string, slots: ArrayLike<number>, changes: BulkChanges): void {
    const [columns, definitions] = this.prepareChanges(where, changes, slots.length, slots);
    for (let index = 0; index < slots.length; index++) this.write(slots[index], definitions[index], columns, index);
  }

  /** Gives a body the next version of its heightfield. Its record is up to date, unless the field is a part of it. */
  adoptEdited(slot: number, shape: PreparedShape): void {
    const old = this.definitions[slot]!;
    const columns: Columns = { shape: { values: [shape], stride: 0 }, materials: [] };
    const definition = definitionAt('setHeights', columns, 0, this.scale, old);
    if (definition.centred !== shape) return this.write(slot, definition, columns, 0);
    this.geometry.use(old.shape, -1);
    this.geometry.use(shape, 1);
    this.definitions[slot] = definition;
    this.revision++;
  }

  remove(where: string, slots: ArrayLike<number>): void {
    if (slots.length > 1) checkDistinct(where, slots);
    for (let index = 0; index < slots.length; index++) {
      const slot = slots[index];
      this.detachShape(slot);
      this.clearSlot(slot);
      this.definitions[slot] = undefined;
      this.ids.release(slot);
      this.revision++;
    }
  }

  /** Queues a kinematic body's target pose. The edit's velocity field carries 1 / timeStep. */
  setTarget(where: string, slot: number, { position, rotation }: Destination, timeStep: number, changes = 0): void {
    if (this.definitionOf(slot).type !== 'kinematic')
      throw new InputError(`${where}: the body must be kinematic, not ${this.definitionOf(slot).type}`);
    const { records } = this.edits;
    const at = this.edits.add(
      slot,
      changes | Change.target | (position ? Change.position : 0) | (rotation ? Change.rotation : 0),
    );
    if (position) records.setVector(at + Edit.position, position);
    if (rotation) records.setRotation(at + Edit.rotation, rotation);
    records.floats[at + Edit.velocity] = 1 / timeStep;
  }

  /** Queues an impulse or a force for each body: `linear` at its point or centre, and `angular` besides. */
  applyLoads(
    slots: ArrayLike<number>,
    change: number,
    linear?: ArrayLike<number>,
    points?: ArrayLike<number>,
    angular?: ArrayLike<number>,
  ): void {
    const { records } = this.edits;
    for (let index = 0; index < slots.length; index++) {
      const at = this.edits.add(slots[index], points ? change | Change.atPoint : change);
      records.setVector(at + Edit.velocity, linear ?? ZERO, linear ? 3 * index : 0, 1 / this.scale.unit);
      records.setVector(at + Edit.spin, angular ?? ZERO, angular ? 3 * index : 0, 1 / this.scale.unit);
      if (points) records.setVector(at + Edit.position, points, 3 * index);
    }
  }

  /** Validates and reserves for new bodies, or for changes to those in `slots`. Nothing after it can throw. */
  private prepareChanges(
    where: string,
    options: BulkChanges,
    count: number,
    slots?: ArrayLike<number>,
  ): [Columns, BodyDefinition[]] {
    const columns = columnsOf(where, this.geometry.shapeCache, options, count);
    const definitions: BodyDefinition[] = [];
    let added = slots ? 0 : count;
    for (let index = 0; index < count; index++) {
      const old = slots && this.definitions[slots[index]];
      const definition = (definitions[index] = definitionAt(where, columns, index, this.scale, old));
      if (definition.centred.parts && needsRebuilding(old, definition)) added += definition.centred.parts.length;
    }
    const needed = this.ids.slotsAfter(added);
    if (needed > MAX_BODIES)
      throw new InputError(`${where}: this would take the world past ${MAX_BODIES} bodies and parts`);
    this.backend.reserve('bodies', needed);
    if (columns.shape) this.geometry.store(columns.shape.values as PreparedShape[]);
    return [columns, definitions];
  }

  private write(slot: number, definition: BodyDefinition, columns: Columns, index: number, flags = 0): void {
    const old = this.definitions[slot];
    const isRebuilt = needsRebuilding(old, definition);
    if (
      isRebuilt ||
      old?.material !== definition.material ||
      old.density !== definition.density ||
      old.mass !== definition.mass
    )
      this.revision++;
    if (old && isRebuilt) this.detachShape(slot);
    if (old && old.type !== definition.type) this.retyped++;
    const isStatic = definition.type === 'static';
    const position = columns.position ?? (old ? undefined : ZEROS);
    const rotation = columns.rotation ?? (old ? undefined : IDENTITIES);
    const velocity = isStatic ? ZEROS : (columns.velocity ?? (old ? undefined : ZEROS));
    const spin =
      isStatic || definition.shape.kind === Kind.point ? ZEROS : (columns.angularVelocity ?? (old ? undefined : ZEROS));
    const changes =
      (position ? Change.position : 0) |
      (rotation ? Change.rotation : 0) |
      (velocity ? Change.velocity : 0) |
      (spin ? Change.spin : 0) |
      (columns.enabled === undefined ? 0 : columns.enabled ? Change.enable : Change.disable) |
      (isRebuilt ? Change.definition : 0) |
      (old ? 0 : Change.add);

    const { records } = this.edits;
    const at = this.edits.add(slot, changes | Change.material);
    if (position) records.setVector(at + Edit.position, position.values, index * position.stride);
    if (rotation) records.setRotation(at + Edit.rotation, rotation.values, index * rotation.stride);
    if (velocity) records.setVector(at + Edit.velocity, velocity.values, index * velocity.stride);
    if (spin) records.setVector(at + Edit.spin, spin.values, index * spin.stride);
    this.definitions[slot] = definition;
    if (isRebuilt) {
      records.words[at + Edit.owner] = slot;
      records.words[at + Edit.id] = this.ids.idOf(slot);
      this.geometry.use(definition.shape, 1);
      if (flags === 0 && !definition.centred.parts && this.edits.shareTemplate(at, definition)) return;
    }
    const attraction = this.scale.constant && this.scale.constant * attractingMassOf(definition);
    this.writeMaterialEdit(at, definition, definition.material, attraction);
    if (isRebuilt) this.attachShape(slot, at, definition, Flag[definition.type] | flags);
    else if (old!.material !== definition.material)
      definition.centred.parts?.forEach((part, child) => {
        const partAt = this.edits.add(slotOfId(this.parts.get(slot)![child]), Change.material);
        this.writeMaterialEdit(partAt, definition, materialOfPart(definition.material, part), 0);
      });
  }

  private writeMaterialEdit(at: number, { centred }: BodyDefinition, material: Material, attraction: number): void {
    const { records } = this.edits;
    writeMaterial(records, at, material, attraction, centred.origin.rotation);
    this.history.traits |= records.words[at + Edit.body + Body.traits];
    this.history.bouncy ||= material.restitution > 0;
  }

  /** Completes a body's edit with its shape and mass, and gives a compound its parts. */
  private attachShape(slot: number, at: number, definition: BodyDefinition, flags: number): void {
    const { centred, type, material } = definition;
    const { records } = this.edits;
    const mass = massOf(definition);
    const massFlag = type === 'dynamic' && mass === Infinity ? Flag.infiniteMass : 0;
    this.writeShapeEdit(at, slot, centred, centred.origin, flags | massFlag, wholeChildOf(centred));
    writeMass(records, at + Edit.body, definition, this.scale);
    if (type === 'dynamic' && !massFlag) {
      this.history.lightest = Math.min(this.history.lightest, mass);
      this.history.heaviest = Math.max(this.history.heaviest, mass);
    }
    if (!centred.parts) return;
    const partFlags = flags | Flag.part | (material.oneWay ? Flag.oneWay : 0);
    const ids = centred.parts.map((part, child) => {
      const id = this.ids.takeHidden();
      const partAt = this.edits.add(slotOfId(id), Change.definition | Change.material | Change.add);
      this.writeMaterialEdit(partAt, definition, materialOfPart(material, part), 0);
      this.writeShapeEdit(
        partAt,
        slot,
        part.shape,
        part.pose,
        partFlags,
        definition.shape.parts ? child : wholeChildOf(part.shape),
      );
      writeOneWay(records, partAt + Edit.body, material.oneWay, centred.origin, part.pose);
      return id;
    });
    this.parts.set(slot, ids);
  }

  private writeShapeEdit(
    at: number,
    owner: number,
    shape: PreparedShape,
    frame: Pose,
    flags: number,
    child: number,
  ): void {
    const { records } = this.edits;
    writeShape(records, at + Edit.body, shape, this.geometry.rowOf(shape), flags, child);
    writeFrame(records, at + Edit.frame, frame);
    records.words[at + Edit.owner] = owner;
    records.words[at + Edit.id] = this.ids.idOf(owner);
    this.history.kinds |= 1 << shape.kind;
  }

  /** Undoes `attachShape`. */
  private detachShape(slot: number): void {
    this.geometry.use(this.definitions[slot]!.shape, -1);
    for (const id of this.parts.get(slot) ?? []) {
      this.clearSlot(slotOfId(id));
      this.ids.releaseHidden(id);
    }
    this.parts.delete(slot);
  }

  private clearSlot(slot: number): void {
    const { records } = this.edits;
    const at = this.edits.add(slot, Change.definition | Change.velocity | Change.spin);
    records.setVector(at + Edit.velocity, ZERO);
    records.setVector(at + Edit.spin, ZERO);
    records.words.fill(0, at + Edit.body, at + Edit.original).fill(0, at + Edit.owner, at + Edit.words);
  }
}
