import type { Backend } from '../../backends/backend.ts';
import type { Eventually } from '../../backends/eventually.ts';
import { Edit, JointSpec } from '../../generated/layout.ts';
import { InputError } from '../../input/error.ts';
import { copyOf } from '../../input/values.ts';
import { NONE } from '../../kernels/core/constants.ts';
import { JointKey, JointKind, Mode } from '../../kernels/dynamics/joints/constants.ts';
import { Change } from '../../kernels/features/edits/constants.ts';
import { faultOf, type BodyJointOptions, type JointChanges, type JointOptions } from '../../options/joints.ts';
import type { JointContents } from '../../pipeline/joints.ts';
import type { Bodies } from '../bodies/bodies.ts';
import { Ids, slotOfId, type SavedIds } from '../core/ids.ts';
import { jobOver } from '../core/slot-job.ts';
import { JointGraph } from './graph.ts';
import { PairTable } from './pair-table.ts';
import { Plan, type SavedPlan } from './plan.ts';
import { statesOf, type JointStates } from './reports.ts';
import { SpecBuffer } from './spec-buffer.ts';
import { endsOf, writeSpec } from './spec.ts';

export const canBeGeared = (options: JointOptions | undefined): boolean =>
  options?.type === 'hinge' || options?.type === 'slider';

/** Keeps the joints' options, and their records and plan in the back end. */
export class Joints {
  readonly ids = new Ids('joint');
  /** By slot. */
  readonly options: (JointOptions | undefined)[] = [];
  readonly graph = new JointGraph();
  /** Rises when a joint is added, changed or removed. */
  revision = 0;
  private readonly specs = new SpecBuffer();
  readonly pairs = new PairTable(this.specs);
  private readonly plan = new Plan(this.graph, this.specs);
  private readonly backend: Backend;
  private readonly bodies: Bodies;
  private readonly breakable = new Set<number>();
  private readonly driven = new Set<number>();
  /** The bodies' `retyped` when their types were last looked at. */
  private typesSeen = 0;
  /** Joints whose edits may still be queued, and the number of edits sent when the first was made. */
  private readonly fresh = new Set<number>();
  private freshSince = 0;

  constructor(backend: Backend, bodies: Bodies) {
    this.backend = backend;
    this.bodies = bodies;
  }

  /** Adds all or none. `nameOf` gives what an error puts before a field's name. */
  add(where: string, given: readonly JointOptions[], nameOf: (at: number) => string): Uint32Array {
    given.forEach((options, at) => this.check(where, nameOf(at), options));
    this.reserve(this.ids.slotsAfter(given.length));
    return Uint32Array.from(given, (options) => {
      const id = this.ids.take();
      this.attach(id, copyOf(options));
      this.begin(slotOfId(id));
      return id;
    });
  }

  /** Changes all or none. */
  set(
    where: string,
    ids: ArrayLike<number>,
    changesAt: (at: number) => JointChanges,
    nameOf: (at: number) => string,
  ): void {
    const slots = this.ids.slotsOf(where, ids);
    const changed = new Map<number, JointOptions>();
    slots.forEach((slot, at) => {
      const options = { ...(changed.get(slot) ?? this.options[slot]!), ...copyOf(changesAt(at)) };
      this.check(where, nameOf(at), options);
      changed.set(slot, options);
    });
    for (const [slot, options] of changed) {
      const modes = this.specs.get(slot, JointSpec.modes);
      this.write(this.ids.idOf(slot), options);
      if ((modes ^ this.specs.get(slot, JointSpec.modes)) & Mode.motors) this.plan.forget(slot);
      this.wake(slot);
    }
  }

  /** Its gears go with it. */
  remove(slot: number): void {
    const id = this.ids.idOf(slot);
    const isGeared = (other: JointOptions): boolean => other.type === 'gear' && Array.from(other.joints).includes(id);
    if (this.graph.couplings.size > 0) {
      const neighbours = this.graph.jointsOf(this.graph.bodies[slot]!.at(-1)!);
      for (const gear of neighbours.filter((joint) => isGeared(this.options[joint]!))) this.remove(gear);
    }
    // Its slot may be used again at once, and two edits of one batch must not write the same joint.
    if (this.fresh.has(slot) && this.freshSince === this.bodies.edits.sent) this.bodies.edits.flush();
    this.wake(slot);
    this.unlink(slot);
    this.ids.release(slot);
  }

  /** Removes the joints of bodies that have been removed. */
  detach(bodySlots: ArrayLike<number>): void {
    for (let at = 0; at < bodySlots.length && this.graph.attached.size > 0; at++) {
      for (const joint of this.graph.jointsOf(bodySlots[at]).slice()) if (this.options[joint]) this.remove(joint);
    }
  }

  savePlan(): SavedPlan {
    this.followTypes();
    return this.plan.save(this.ids.slotCount);
  }

  /** Replaces all joints with a snapshot's, by slot. The caller writes their states. */
  load(ids: SavedIds, joints: readonly (JointOptions | undefined)[], isRescaled: boolean, plan?: SavedPlan): void {
    this.reserve(joints.length);
    const differs = (slot: number): boolean =>
      this.options[slot] !== joints[slot] || this.ids.idOf(slot) !== ids.bySlot[slot] || isRescaled;
    const slots: number[] = [];
    for (let slot = 0; slot < Math.max(joints.length, this.options.length); slot++) if (differs(slot)) slots.push(slot);
    // A gear's bodies are those of its joints, which may be among these.
    if (slots.length > 0) slots.push(...[...this.graph.couplings].filter((slot) => !differs(slot)));
    for (const slot of slots) if (this.options[slot]) this.unlink(slot);
    // Gears come last, as they take their bodies from their joints.
    for (const isGear of [false, true]) {
      for (const slot of slots)
        if (joints[slot] && (joints[slot].type === 'gear') === isGear) this.attach(ids.bySlot[slot], joints[slot]);
    }
    this.options.length = joints.length;
    this.ids.load(ids);
    this.revision++;
    this.fresh.clear();
    this.typesSeen = -1;
    this.followTypes();
    this.plan.load(plan);
  }

  /** Brings the plan up to date, uploads the specs that changed, and returns what the pipeline needs to know. */
  prepare(): JointContents | undefined {
    const { backend, plan } = this;
    if (this.ids.slotCount === 0) return undefined;
    this.followTypes();
    plan.update();
    this.specs.send(backend);
    backend.reserve('jointedBodies', this.bodies.ids.slotCount + 1);
    return {
      loops: plan.coloursFrom(JointKey.loop),
      couplings: plan.coloursFrom(JointKey.coupling),
      hasTrees: plan.hasTrees,
      hasLinkages: plan.hasLinkages,
      hasDrives: this.driven.size > 0,
      canBreak: this.breakable.size > 0,
    };
  }

  /** Calls `decode` with a `JointReport` for each slot. The array is valid only during the call. */
  report<T>(slots: Uint32Array, params: Uint8Array, decode: (reports: Float32Array) => T): Eventually<T> {
    const { backend } = this;
    this.specs.send(backend);
    backend.reserve('jointReports', slots.length);
    const job = jobOver(backend, 'reportJoints', slots, 0, { params });
    return backend.fetch(job, { buffer: 'jointReports', elements: slots.length, decode });
  }

  read(ids: Uint32Array, slots: Uint32Array, params: Uint8Array): Eventually<JointStates> {
    const framed = Array.from(slots, (slot) => {
      const options = this.options[slot]!;
      return options.type === 'gear' ? (this.options[slotOfId(options.joints[1])] as BodyJointOptions) : options;
    });
    return this.report(slots, params, (reports) => statesOf(ids, framed, reports));
  }

  private check(where: string, name: string, options: JointOptions): void {
    const fault = faultOf(options);
    if (fault) throw new InputError(`${where}: ${name}${fault}`);
    if (options.type !== 'gear') {
      this.bodies.ids.slotOf(where, options.a, `${name}a`);
      if (options.b !== undefined) this.bodies.ids.slotOf(where, options.b, `${name}b`);
      return;
    }
    Array.from(options.joints, (id, at) => {
      const geared = this.options[this.ids.slotOf(where, id, `${name}joints[${at}]`)]!;
      if (!canBeGeared(geared))
        throw new InputError(`${where}: ${name}joints[${at}] must be a hinge or a slider, not a ${geared.type} joint`);
    });
  }

  private reserve(slots: number): void {
    this.backend.reserve('joints', slots);
    this.specs.hold(slots);
    this.pairs.fit(slots);
  }

  private attach(id: number, options: JointOptions): void {
    const { graph } = this;
    const slot = slotOfId(id);
    const bodies =
      options.type === 'gear'
        ? [...new Set(Array.from(options.joints).flatMap((joint) => graph.bodies[slotOfId(joint)]!))].filter(
            (body) => body !== NONE,
          )
        : endsOf(options);
    const unseen = bodies.filter((body) => body !== NONE && !graph.attached.has(body));
    for (const body of unseen) if (this.isDynamic(body)) graph.dynamic.add(body);
    graph.add(slot, bodies, options.type === 'gear' || options.type === 'pulley');
    this.write(id, options);
    this.plan.forget(slot);
  }

  /** Queues the edits by which a new joint takes its bodies' poses, and clears its state. */
  private begin(slot: number): void {
    const { edits } = this.bodies;
    const bodies = this.graph.bodies[slot]!;
    bodies.forEach((body, end) => {
      const change = end === bodies.length - 1 ? Change.attachB : end === 0 ? Change.attachA : 0;
      if (body === NONE) return;
      const at = edits.add(body, change);
      edits.records.words[at + Edit.joint] = slot;
    });
    if (this.freshSince !== edits.sent) this.fresh.clear();
    this.freshSince = edits.sent;
    this.fresh.add(slot);
  }

  private unlink(slot: number): void {
    this.pairs.include(slot, false);
    this.plan.forget(slot);
    this.graph.remove(slot);
    this.specs.set(slot, JointSpec.kind, JointKind.none);
    this.breakable.delete(slot);
    this.driven.delete(slot);
    this.options[slot] = undefined;
    this.revision++;
  }

  private wake(slot: number): void {
    for (const body of this.graph.bodies[slot]!) if (body !== NONE) this.bodies.edits.add(body, 0);
  }

  private write(id: number, options: JointOptions): void {
    const slot = slotOfId(id);
    writeSpec(this.specs.records, id, options, this.bodies.scale.unit);
    this.specs.touch(slot);
    this.pairs.include(slot, options.type !== 'gear' && options.b !== undefined && !options.collide);
    if (options.breakForce ?? options.breakTorque) this.breakable.add(slot);
    else this.breakable.delete(slot);
    if (this.specs.records.words[slot * JointSpec.words + JointSpec.modes] & Mode.drives) this.driven.add(slot);
    else this.driven.delete(slot);
    this.options[slot] = options;
    this.revision++;
  }

  private isDynamic(body: number): boolean {
    return this.bodies.definitionOf(body).type === 'dynamic';
  }

  /** Has the joints planned again whose bodies have become dynamic, or stopped being so. */
  private followTypes(): void {
    const { graph } = this;
    if (this.typesSeen === this.bodies.retyped) return;
    this.typesSeen = this.bodies.retyped;
    for (const [body, joints] of graph.attached) {
      if (this.isDynamic(body) === graph.dynamic.has(body)) continue;
      if (!graph.dynamic.delete(body)) graph.dynamic.add(body);
      for (const joint of joints) this.plan.forget(joint);
    }
  }
}
