import type { Backend } from '../../backends/backend.ts';
import { Edit, Kind } from '../../generated/layout.ts';
import { InputError } from '../../input/error.ts';
import { Flag } from '../../kernels/core/constants.ts';
import { Change } from '../../kernels/features/edits/constants.ts';
import { compose, IDENTITY, invert, ZERO } from '../../math/algebra.ts';
import { MAX_BODIES, type BulkChanges, type Destination } from '../../options/bodies.ts';
import type { Bounds } from '../../options/world.ts';
import { childIn } from '../../shapes/child-trie.ts';
import type { CentredShape, PreparedShape } from '../../shapes/core/prepared.ts';
import { checkDistinct, Ids, slotOfId, type SavedIds } from '../core/ids.ts';
import { writeLocation } from '../core/locations.ts';
import type { MassScale } from '../core/masses.ts';
import { wholeChildOf, writeMass } from './body-record.ts';
import { columnsOf, type Column, type Columns } from './columns.ts';
import { attractingMassOf, definitionAt, isUnfiltered, needsRebuilding, type BodyDefinition } from './definition.ts';
import { EditQueue } from './edit-queue.ts';
import { clearSlot, NO_FEATURES, writeMaterialEdit, writeShapeEdit, type BodyFeatures } from './edit-writer.ts';
import type { Geometry } from './geometry.ts';
import { massOf } from './mass.ts';
import { Parts } from './parts.ts';
import { WALLS, wallsOf } from './walls.ts';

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
  readonly parts: Parts;
  /** Increases when a body is added or removed, or its definition changes. */
  revision = 0;
  /** How many times a body has changed its type. */
  retyped = 0;
  /** Increases when a kinematic body is added, or is given another shape, type or group. */
  kinematicRevision = 0;
  private readonly backend: Backend;
  private definitions: (BodyDefinition | undefined)[] = [];

  constructor(backend: Backend, geometry: Geometry, scale: MassScale) {
    this.scale = scale;
    this.backend = backend;
    this.edits = new EditQueue(backend);
    this.geometry = geometry;
    this.parts = new Parts(backend, this);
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
    partIds: ReadonlyMap<number, readonly number[]>,
    scale: MassScale,
  ): void {
    for (let slot = 0; slot < Math.max(definitions.length, this.definitions.length); slot++) {
      const [old, definition] = [this.definitions[slot], definitions[slot]];
      if (old === definition) continue;
      if (old) this.useShape(old, -1);
      if (definition) this.useShape(definition, 1);
    }
    this.ids.load(ids);
    this.definitions = definitions;
    this.parts.load(definitions, partIds);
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
      this.detachShape(slot, definition);
      this.write(slot, definition, states, slot, this.ids.idOf(slot) ? 0 : Flag.wall);
    });
    this.edits.flush();
  }

  /** Visits each slot that has a hull or a mesh, with its row in `geometry`, and each compound with its tree. */
  visitRows(visit: (slot: number, row: number) => void): void {
    const visitShape = (shape: CentredShape, slot: number): void =>
      shape.geometry && visit(slot, this.geometry.rowOf(shape));
    this.definitions.forEach((definition, slot) => {
      if (!definition) return;
      visitShape(definition.centred, slot);
      if (!definition.centred.children) return;
      visit(slot, this.parts.treeOf(slot));
      this.parts.visit(slot, ({ shape }, part) => visitShape(shape, part));
    });
  }

  set(where: string, slots: ArrayLike<number>, changes: BulkChanges): void {
    const [columns, definitions] = this.prepareChanges(where, changes, slots.length, slots);
    for (let index = 0; index < slots.length; index++) this.write(slots[index], definitions[index], columns, index);
  }

  /**
   * Gives a body a compound that differs from its shape by one child. The other children keep their slots, and so their
   * pairs and contacts.
   */
  replaceChild(where: string, slot: number, shape: PreparedShape, number: number, timeStep: number): void {
    const old = this.definitionOf(slot);
    const definition = definitionAt(
      where,
      { shape: { values: [shape], stride: 0 }, materials: [] },
      0,
      this.scale,
      old,
    );
    const child = childIn(shape.children, number);
    this.reserve(where, 0, shape.children!.partCount - (old.centred.children?.partCount ?? 0));
    if (child) this.geometry.store([child.shape]);

    this.definitions[slot] = definition;
    this.revision++;
    if (old.shape.children) {
      this.parts.replace(slot, definition, number, child);
    } else {
      this.detachShape(slot, old);
      this.parts.attach(slot, definition);
    }
    const { records } = this.edits;
    const at = this.edits.add(slot, Change.children | Change.material);
    const shift = compose(old.centred.origin, invert(definition.centred.origin));
    records.setVector(at + Edit.position, shift.position);
    records.setRotation(at + Edit.rotation, shift.rotation);
    records.floats[at + Edit.velocity] = timeStep;
    this.writeMaterial(at, definition);
    this.writeShape(slot, at, definition, 0);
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
      this.detachShape(slot, this.definitionOf(slot));
      clearSlot(this.edits, slot);
      this.definitions[slot] = undefined;
      this.ids.release(slot);
      this.revision++;
    }
  }

  /** Queues a kinematic body's target pose. The edit's velocity field carries 1 / timeStep. */
  setTarget(where: string, slot: number, { position, rotation }: Destination, timeStep: number): void {
    if (this.definitionOf(slot).type !== 'kinematic')
      throw new InputError(`${where}: the body must be kinematic, not ${this.definitionOf(slot).type}`);
    const { records } = this.edits;
    const at = this.edits.add(
      slot,
      Change.target | (position ? Change.position : 0) | (rotation ? Change.rotation : 0),
    );
    if (position) writeLocation(records.floats, at + Edit.position, at + Edit.remainder, position);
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
      if (points) writeLocation(records.floats, at + Edit.position, at + Edit.remainder, points, 3 * index);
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
    let parts = 0;
    for (let index = 0; index < count; index++) {
      const old = slots && this.definitions[slots[index]];
      const definition = (definitions[index] = definitionAt(where, columns, index, this.scale, old));
      const { children } = definition.centred;
      if (children && needsRebuilding(old, definition)) parts += children.partCount;
    }
    this.reserve(where, slots ? 0 : count, parts);
    if (columns.shape) this.geometry.store(columns.shape.values as PreparedShape[]);
    return [columns, definitions];
  }

  private reserve(where: string, bodies: number, parts: number): void {
    const needed = this.ids.slotsAfter(bodies, parts);
    if (needed > MAX_BODIES)
      throw new InputError(`${where}: this would take the world past ${MAX_BODIES} bodies and parts`);
    this.backend.reserve('bodies', needed);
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
    if (old && isRebuilt) this.detachShape(slot, old);
    if (isRebuilt) this.parts.attach(slot, definition);
    if (old && old.type !== definition.type) this.retyped++;
    if (isRebuilt && definition.type === 'kinematic') this.kinematicRevision++;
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
    if (position)
      writeLocation(records.floats, at + Edit.position, at + Edit.remainder, position.values, index * position.stride);
    if (rotation) records.setRotation(at + Edit.rotation, rotation.values, index * rotation.stride);
    if (velocity) records.setVector(at + Edit.velocity, velocity.values, index * velocity.stride);
    if (spin) records.setVector(at + Edit.spin, spin.values, index * spin.stride);
    this.definitions[slot] = definition;
    if (isRebuilt) {
      records.words[at + Edit.owner] = slot;
      records.words[at + Edit.id] = this.ids.idOf(slot);
      this.useShape(definition, 1);
      if (flags === 0 && !definition.centred.children && this.edits.shareTemplate(at, definition)) return;
    }
    this.writeMaterial(at, definition);
    if (isRebuilt) this.writeShape(slot, at, definition, flags);
    else if (old!.material !== definition.material) this.parts.writeMaterials(slot, definition);
  }

  private writeMaterial(at: number, definition: BodyDefinition): void {
    const attraction = this.scale.constant && this.scale.constant * attractingMassOf(definition);
    writeMaterialEdit(this, at, definition.material, attraction, definition.centred.origin.rotation);
  }

  /** Completes a body's edit with its shape and mass. */
  private writeShape(slot: number, at: number, definition: BodyDefinition, flags: number): void {
    const { centred, type } = definition;
    const mass = massOf(definition);
    const massFlag = type === 'dynamic' && mass === Infinity ? Flag.infiniteMass : 0;
    const data = centred.children ? this.parts.treeOf(slot) : this.geometry.rowOf(centred);
    const allFlags = Flag[type] | flags | massFlag | (isUnfiltered(definition) ? Flag.unfiltered : 0);
    writeShapeEdit(this, at, slot, centred, data, centred.origin, allFlags, wholeChildOf(centred));
    writeMass(this.edits.records, at + Edit.body, definition, this.scale);
  }

  /** Parts count the uses of their own shapes. */
  private useShape({ shape, centred }: BodyDefinition, change: 1 | -1): void {
    if (!centred.children) this.geometry.use(shape, change);
  }

  private detachShape(slot: number, definition: BodyDefinition): void {
    this.useShape(definition, -1);
    if (definition.centred.children) this.parts.detach(slot);
  }
}
