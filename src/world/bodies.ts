import type { Backend } from '../backends/backend.ts';
import { Edit } from '../generated/layout.ts';
import { Change, Flag, Kind } from '../kernels/constants.ts';
import { buildsOf, massOf, type Build } from './build.ts';
import { columnsOf, type Column, type Columns } from './columns.ts';
import { EditQueue } from './edit-queue.ts';
import { Ids, slotOfId } from './ids.ts';
import { InputError } from './input.ts';
import type { Bounds, BulkChanges } from './options.ts';
import { IDENTITY, ZERO } from './records.ts';
import { MAX_BODIES } from './validation.ts';
import { WALLS, wallsOf } from './walls.ts';

const TYPE_FLAGS = { dynamic: Flag.dynamic, kinematic: Flag.kinematic, static: 0 } as const;
const AT_REST: Column = { values: ZERO, stride: 0 };
const UNTURNED: Column = { values: IDENTITY, stride: 0 };

/** Turns calls that add, change, push and remove bodies into edits. Each call checks everything before it queues any. */
export class Bodies {
  readonly ids = new Ids();
  readonly edits: EditQueue;
  /** Bit mask of the kinds of shape, and whether any body bounces, among all that the world has ever held. */
  kinds = 0;
  bouncy = false;
  private readonly backend: Backend;
  private readonly builds: (Build | undefined)[] = [];

  constructor(backend: Backend, bounds: Bounds | undefined) {
    this.backend = backend;
    this.edits = new EditQueue(backend);
    if (!bounds) return;
    const columns = columnsOf('bounds', wallsOf(bounds), WALLS);
    backend.reserve('bodies', WALLS);
    buildsOf('bounds', columns, WALLS, () => undefined).forEach((build, index) =>
      this.write(this.ids.takeHidden(), build, columns, index, Flag.wall),
    );
  }

  buildOf(slot: number): Build {
    return this.builds[slot]!;
  }

  add(where: string, options: BulkChanges, count: number): Uint32Array {
    if (!options.shape && !options.shapes) throw new InputError(`${where}: shape is missing`);
    const slots = this.ids.slotsAfter(count);
    if (slots > MAX_BODIES)
      throw new InputError(`${where}: count ${count} would take the world past ${MAX_BODIES} bodies`);
    const columns = columnsOf(where, options, count);
    const builds = buildsOf(where, columns, count, () => undefined);
    this.backend.reserve('bodies', slots);
    const ids = new Uint32Array(count);
    for (let index = 0; index < count; index++) {
      ids[index] = this.ids.take();
      this.write(slotOfId(ids[index]), builds[index], columns, index);
    }
    return ids;
  }

  set(where: string, slots: ArrayLike<number>, changes: BulkChanges): void {
    const columns = columnsOf(where, changes, slots.length);
    const builds = buildsOf(where, columns, slots.length, (index) => this.builds[slots[index]]);
    for (let index = 0; index < slots.length; index++) this.write(slots[index], builds[index], columns, index);
  }

  remove(where: string, slots: ArrayLike<number>): void {
    if (slots.length > 1) {
      const seen = new Set<number>();
      const repeat = Array.from(slots).findIndex((slot) => seen.size === seen.add(slot).size);
      if (repeat >= 0) throw new InputError(`${where}: ids[${repeat}] is listed twice`);
    }
    const { records } = this.edits;
    for (let index = 0; index < slots.length; index++) {
      const at = this.edits.add(slots[index], Change.build | Change.velocity | Change.spin);
      records.setVector(at + Edit.velocity, ZERO);
      records.setVector(at + Edit.spin, ZERO);
      records.words.fill(0, at + Edit.size, at + Edit.words);
      this.builds[slots[index]] = undefined;
      this.ids.release(slots[index]);
    }
  }

  /** Queues an impulse or a force for each body: `linear` at its point or centre, and `angular` besides. */
  push(
    slots: ArrayLike<number>,
    change: number,
    linear?: ArrayLike<number>,
    points?: ArrayLike<number>,
    angular?: ArrayLike<number>,
  ): void {
    const { records } = this.edits;
    for (let index = 0; index < slots.length; index++) {
      const at = this.edits.add(slots[index], points ? change | Change.atPoint : change);
      records.setVector(at + Edit.velocity, linear ?? ZERO, linear ? 3 * index : 0);
      records.setVector(at + Edit.spin, angular ?? ZERO, angular ? 3 * index : 0);
      if (points) records.setVector(at + Edit.position, points, 3 * index);
    }
  }

  private write(slot: number, build: Build, columns: Columns, index: number, flags = 0): void {
    const old = this.builds[slot];
    const isRebuilt = !old || old.shape !== build.shape || old.type !== build.type || massOf(old) !== massOf(build);
    const isStatic = build.type === 'static';
    const position = columns.position ?? (old ? undefined : AT_REST);
    const rotation = columns.rotation ?? (old ? undefined : UNTURNED);
    const velocity = isStatic ? AT_REST : (columns.velocity ?? (old ? undefined : AT_REST));
    const spin =
      isStatic || build.shape.kind === Kind.point ? AT_REST : (columns.angularVelocity ?? (old ? undefined : AT_REST));
    const changes =
      (position ? Change.position : 0) |
      (rotation ? Change.rotation : 0) |
      (velocity ? Change.velocity : 0) |
      (spin ? Change.spin : 0) |
      (isRebuilt ? Change.build : 0) |
      (old ? 0 : Change.clearLoad);

    const { records } = this.edits;
    const at = this.edits.add(slot, changes | Change.material);
    if (position) records.setVector(at + Edit.position, position.values, index * position.stride);
    if (rotation) records.setRotation(at + Edit.rotation, rotation.values, index * rotation.stride);
    if (velocity) records.setVector(at + Edit.velocity, velocity.values, index * velocity.stride);
    if (spin) records.setVector(at + Edit.spin, spin.values, index * spin.stride);
    records.floats[at + Edit.friction] = build.friction;
    records.floats[at + Edit.restitution] = build.restitution;
    if (isRebuilt) this.writeBuild(at, build, flags);
    this.builds[slot] = build;
    this.kinds |= 1 << build.shape.kind;
    this.bouncy ||= build.restitution > 0;
  }

  private writeBuild(at: number, build: Build, flags: number): void {
    const { records } = this.edits;
    const { kind, size, radius, moments } = build.shape;
    const inverseMass = build.type === 'dynamic' ? 1 / massOf(build) : 0;
    records.words[at + Edit.flags] = kind | Flag.alive | TYPE_FLAGS[build.type] | flags;
    records.setVector(at + Edit.size, size);
    records.floats[at + Edit.radius] = radius;
    records.floats[at + Edit.inverseMass] = inverseMass;
    for (let axis = 0; axis < 3; axis++)
      records.floats[at + Edit.inverseInertia + axis] = moments[axis] && inverseMass / moments[axis];
  }
}
