import type { Backend } from '../../backends/backend.ts';
import type { Eventually } from '../../backends/eventually.ts';
import { Edit, JointReport, JointSpec, WorldPose } from '../../generated/layout.ts';
import { InputError } from '../../input/error.ts';
import { copyOf } from '../../input/values.ts';
import { NONE } from '../../kernels/core/constants.ts';
import { Change } from '../../kernels/features/edits/constants.ts';
import { faultOf, type JointChanges, type JointOptions } from '../../options/joints.ts';
import type { JointContents } from '../../pipeline/joints.ts';
import type { Bodies } from '../bodies/bodies.ts';
import { Ids, slotOfId, type SavedIds } from '../core/ids.ts';
import { Records } from '../core/records.ts';
import { jobOver } from '../core/slot-job.ts';
import { Table } from '../core/table.ts';
import { planOf } from './plan.ts';
import { endsOf, writeSpec } from './spec.ts';

export interface JointStates {
  ids: Uint32Array;
  /** Each joint's angle, translation or distance. */
  positions: Float32Array;
  /** Two points for each: where its ends are now. */
  anchors: Float64Array;
  /** The reaction at the anchor at the end of the last step: on b, or on a if there is no b. */
  forces: Float32Array;
  torques: Float32Array;
  broken: Uint8Array;
}

/** Keeps the joints' options, and their records and plan in the back end. */
export class Joints {
  readonly ids = new Ids('joint');
  /** By slot. */
  readonly options: (JointOptions | undefined)[] = [];
  planVersion = 0;
  /** Rises when a joint is added, changed or removed. */
  revision = 0;
  /** The words of `jointPlan` in use. */
  planLength = 0;
  private readonly backend: Backend;
  private readonly bodies: Bodies;
  /** Per body's slot, the slots of its joints. */
  private readonly attached = new Map<number, Set<number>>();
  private specs = new Records(0);
  /** The slots whose specs have not been sent lie within this range. */
  private unsent = [Infinity, 0];
  private contents: JointContents | undefined;
  /** The bodies' `retyped` when the plan was made, or -1 if it is out of date. */
  private plannedAt = -1;
  /** Joints whose edits may still be queued, and the number of edits sent when the first was made. */
  private readonly fresh = new Set<number>();
  private freshSince = 0;

  constructor(backend: Backend, bodies: Bodies) {
    this.backend = backend;
    this.bodies = bodies;
  }

  add(given: JointOptions): number {
    const { ids, edits } = this.bodies;
    ids.slotOf('addJoint', given.a, 'a');
    if (given.b !== undefined) ids.slotOf('addJoint', given.b, 'b');
    const options = this.checked('addJoint', copyOf(given));
    this.backend.reserve('joints', this.ids.slotsAfter(1));
    const id = this.ids.take();
    this.attach(id, options);
    endsOf(options).forEach((slot, end) => {
      if (slot !== NONE)
        edits.records.words[edits.add(slot, end ? Change.attachB : Change.attachA) + Edit.joint] = slotOfId(id);
    });
    if (this.freshSince !== edits.sent) this.fresh.clear();
    this.freshSince = edits.sent;
    this.fresh.add(slotOfId(id));
    return id;
  }

  /** Replaces all joints with a snapshot's, by slot. The caller writes their states. */
  load(ids: SavedIds, joints: readonly (JointOptions | undefined)[], isRescaled: boolean): void {
    for (let slot = 0; slot < Math.max(joints.length, this.options.length); slot++) {
      const [old, options] = [this.options[slot], joints[slot]];
      if (old === options && this.ids.idOf(slot) === ids.bySlot[slot] && !isRescaled) continue;
      if (old) this.unlink(slot);
      if (options) this.attach(ids.bySlot[slot], options);
    }
    this.options.length = joints.length;
    this.ids.load(ids);
    this.revision++;
    this.fresh.clear();
    this.contents = undefined;
    this.planLength = 0;
    this.plannedAt = -1;
  }

  set(id: number, changes: JointChanges): void {
    const old = this.options[this.ids.slotOf('setJoint', id)]!;
    const options = this.checked('setJoint', { ...old, ...copyOf(changes) });
    if (options.collide !== old.collide || canBreak(options) !== canBreak(old)) this.plannedAt = -1;
    this.write(id, options);
    this.wake(options);
  }

  remove(slot: number): void {
    const options = this.options[slot]!;
    // Its slot may be used again at once, and two edits of one batch must not write the same joint.
    if (this.fresh.has(slot) && this.freshSince === this.bodies.edits.sent) this.bodies.edits.flush();
    this.unlink(slot);
    this.wake(options);
    this.ids.release(slot);
    this.revision++;
    this.plannedAt = -1;
  }

  /** Removes the joints of bodies that have been removed. */
  detach(bodySlots: ArrayLike<number>): void {
    for (let at = 0; at < bodySlots.length && this.attached.size > 0; at++) {
      // The order decides later ids, so it must not depend on whether the joints came from a snapshot.
      for (const joint of Uint32Array.from(this.attached.get(bodySlots[at]) ?? []).toSorted()) this.remove(joint);
    }
  }

  /** Uploads changed specs, rebuilds the plan if it is stale, and returns what the pipeline needs to know. */
  prepare(): JointContents | undefined {
    const { backend, bodies } = this;
    this.sendSpecs();
    if (this.ids.slotCount === 0 || this.plannedAt === bodies.retyped) return this.contents;
    const edges = this.options.flatMap((options, joint) => {
      if (!options) return [];
      const [a, b] = endsOf(options);
      return { joint, a, b, collides: options.collide ?? false };
    });
    const { words, colours } = planOf(edges, (slot) => bodies.definitionOf(slot).type === 'dynamic');
    backend.reserve('jointPlan', words.length);
    backend.write('jointPlan', 0, words);
    this.adoptPlan({ colours, canBreak: this.options.some((options) => options && canBreak(options)) }, words.length);
    return this.contents;
  }

  /** Takes the plan that is in `jointPlan` as up to date. */
  adoptPlan(contents: JointContents | undefined, length: number): void {
    this.contents = contents;
    this.planLength = length;
    this.plannedAt = this.bodies.retyped;
    this.planVersion++;
  }

  /** Calls `decode` with a `JointReport` for each slot. The array is valid only during the call. */
  report<T>(slots: Uint32Array, params: Uint8Array, decode: (reports: Float32Array) => T): Eventually<T> {
    const { backend } = this;
    this.sendSpecs();
    backend.reserve('jointReports', slots.length);
    const job = jobOver(backend, 'reportJoints', slots, 0, { params });
    return backend.fetch(job, { buffer: 'jointReports', elements: slots.length, decode });
  }

  read(ids: Uint32Array, slots: Uint32Array, params: Uint8Array): Eventually<JointStates> {
    return this.report(slots, params, (reports) => {
      const table = new Table(reports, JointReport.words, ids.length);
      return {
        ids,
        positions: table.floats(JointReport.position),
        anchors: table.locations(
          ...[JointReport.frameA, JointReport.frameB].map((frame): [number, number] => [
            frame + WorldPose.position,
            frame + WorldPose.remainder,
          ]),
        ),
        forces: table.vectors(JointReport.force),
        torques: table.vectors(JointReport.torque),
        broken: new Uint8Array(table.floats(JointReport.broken)),
      };
    });
  }

  private checked(where: string, options: JointOptions): JointOptions {
    const fault = faultOf(options);
    if (fault) throw new InputError(`${where}: ${fault}`);
    return options;
  }

  private attach(id: number, options: JointOptions): void {
    for (const slot of endsOf(options))
      this.attached.set(slot, (this.attached.get(slot) ?? new Set<number>()).add(slotOfId(id)));
    this.write(id, options);
    this.plannedAt = -1;
  }

  private unlink(slot: number): void {
    for (const end of endsOf(this.options[slot]!)) {
      const joints = this.attached.get(end)!;
      if (joints.delete(slot) && joints.size === 0) this.attached.delete(end);
    }
    this.options[slot] = undefined;
  }

  private wake(options: JointOptions): void {
    for (const slot of endsOf(options)) if (slot !== NONE) this.bodies.edits.add(slot, 0);
  }

  private write(id: number, options: JointOptions): void {
    const slot = slotOfId(id);
    this.specs = this.specs.holding((slot + 1) * JointSpec.words);
    writeSpec(this.specs, id, options, this.bodies.scale.unit);
    this.options[slot] = options;
    this.revision++;
    this.unsent = [Math.min(this.unsent[0], slot), Math.max(this.unsent[1], slot + 1)];
  }

  private sendSpecs(): void {
    const [first, end] = this.unsent.map((slot) => slot * JointSpec.words);
    if (first < end) this.backend.write('jointSpecs', first, this.specs.words.subarray(first, end));
    this.unsent = [Infinity, 0];
  }
}

function canBreak({ breakForce, breakTorque }: JointOptions): boolean {
  return Boolean(breakForce ?? breakTorque);
}
