/**
 * Decides how each joint is solved. Those that lie on loops are coloured, greedily, so that a colour's can be solved in
 * parallel. The rest form trees, which share no dynamic body and are solved exactly. So is a small linkage, as a tree with
 * cuts. Gears and pulleys have colours of their own. An edit plans again only the joints near it.
 */
import { JointSpec } from '../../generated/layout.ts';
import { NONE } from '../../kernels/core/constants.ts';
import {
  ALL_LOCKED,
  JOINT_COLOURS,
  JointKey,
  MAX_CUTS,
  MAX_LINKAGE,
  MAX_PASSIVE_CUTS,
  MAX_TREE,
  Mode,
  TREE_SIZES,
} from '../../kernels/dynamics/joints/constants.ts';
import type { JointGraph } from './graph.ts';
import { neighbourhoodOf, type Neighbourhood } from './loops.ts';
import type { SpecBuffer } from './spec-buffer.ts';
import { orderOf } from './tree-order.ts';

/** A joint's role is the `JointKey` of its colour, or one of these. */
const [TREE, UNPLANNED] = [JointKey.tree, 255];
const LIST = JOINT_COLOURS - 1;

/** All that a plan owes to the order of edits. */
export interface SavedPlan {
  readonly roles: Uint8Array;
  readonly edited: Uint32Array;
}

const sorted = (slots: Iterable<number>): Uint32Array => Uint32Array.from(slots).toSorted();

const fitsLinkage = (joints: number, cuts: number): boolean => joints <= MAX_LINKAGE && cuts <= MAX_CUTS;

export class Plan {
  private readonly roles: number[] = [];
  /** The joints of each colour, and those of trees. */
  private readonly members = Array.from({ length: TREE + 1 }, () => new Set<number>());
  /** The first joint of each linkage. */
  private readonly linkages = new Set<number>();
  /** Bodies whose joints must be planned again, and those whose trees must only be put in order again. */
  private edited = new Set<number>();
  private readonly reordered = new Set<number>();
  private readonly changedLists = new Set<number>();
  private readonly graph: JointGraph;
  private readonly specs: SpecBuffer;

  constructor(graph: JointGraph, specs: SpecBuffer) {
    this.graph = graph;
    this.specs = specs;
  }

  /** The colours in use among loops, or among gears and pulleys, as their keys. */
  coloursFrom(first: number): number[] {
    return Array.from({ length: JOINT_COLOURS }, (_, at) => first + at).filter((key) => this.members[key].size > 0);
  }

  get hasTrees(): boolean {
    return this.members[TREE].size > 0;
  }

  get hasLinkages(): boolean {
    return this.linkages.size > 0;
  }

  /** For a joint that has just been added to the graph, is about to be removed, or has gained or lost a motor, or whose body has changed its type. */
  forget(joint: number): void {
    this.assign(joint, UNPLANNED);
    for (const body of this.graph.bodies[joint]!) if (body !== NONE) this.edited.add(body);
  }

  save(slots: number): SavedPlan {
    return {
      roles: new Uint8Array(slots).map((_, joint) => this.roles[joint] ?? UNPLANNED),
      edited: sorted(this.edited),
    };
  }

  /** Call it once the graph is the snapshot's. With no saved plan, all joints are planned afresh. */
  load(saved: SavedPlan | undefined): void {
    for (const body of this.edited) this.reordered.add(body);
    this.edited = new Set(saved?.edited);
    this.graph.bodies.forEach((bodies, joint) => {
      if (!bodies) return;
      if (!saved) return this.forget(joint);
      if (saved.roles[joint] === this.roles[joint]) return;
      this.assign(joint, saved.roles[joint]);
      for (const body of bodies) this.reordered.add(body);
    });
  }

  /** Brings the roles up to date, and writes each list to the specs. */
  update(): void {
    if (this.edited.size + this.reordered.size + this.changedLists.size === 0) return;
    const uncoloured = new Set<number>();
    const pending = new Set([...this.findLoops(uncoloured), ...this.reordered]);
    const done = new Set<number>();
    for (const body of pending) if (!done.has(body)) this.orderTree(body, pending, done, uncoloured);
    this.colour(uncoloured);
    for (const body of pending) for (const joint of this.graph.jointsOf(body)) this.count(joint);
    for (const key of this.changedLists) this.link(sorted(this.members[key]), key);
    for (const each of [this.edited, this.reordered, this.changedLists]) each.clear();
  }

  private assign(joint: number, role: number): void {
    const old = this.roles[joint] ?? UNPLANNED;
    this.roles[joint] = role;
    this.members[old]?.delete(joint);
    this.linkages.delete(joint);
    this.members[role]?.add(joint);
    for (const key of [old, role]) if (key < TREE && key % JOINT_COLOURS === LIST) this.changedLists.add(key);
    if (role < TREE) this.link([joint], role);
  }

  private link(joints: ArrayLike<number>, key: number, length = joints.length): void {
    const { specs } = this;
    for (let at = 0; at < joints.length; at++) {
      specs.set(joints[at], JointSpec.key, at === 0 ? key : NONE);
      specs.set(joints[at], JointSpec.listLength, at === 0 ? length : NONE);
      specs.set(joints[at], JointSpec.next, joints[at + 1] ?? NONE);
      this.linkages.delete(joints[at]);
    }
    if (key === JointKey.linkage) this.linkages.add(joints[0]);
  }

  /** Sorts the joints near the edits into trees and loops. Gives the bodies whose trees may have changed. */
  private findLoops(uncoloured: Set<number>): Set<number> {
    const { graph, roles } = this;
    const seen = new Set<number>();
    const changed = new Set<number>();
    for (const start of sorted(this.edited)) {
      changed.add(start);
      if (seen.has(start)) continue;
      const isNew = (joint: number): boolean => roles[joint] === UNPLANNED && !uncoloured.has(joint);
      const neighbourhood = graph.dynamic.has(start)
        ? neighbourhoodOf(graph, start, isNew)
        : { bodies: [start], joints: new Map<number, boolean>(), isWhole: false };
      const { bodies, joints, isWhole } = neighbourhood;
      const isLinkage = isWhole && this.isLinkage(neighbourhood);
      for (const [joint, liesOnLoop] of joints) {
        const isOnLoop = liesOnLoop && !isLinkage;
        // In a structure that was not seen whole, a loop may run through the rest.
        if (!isWhole && !isNew(joint) && !(isOnLoop && roles[joint] === TREE)) continue;
        this.assign(joint, isOnLoop ? UNPLANNED : TREE);
        if (isOnLoop) uncoloured.add(joint);
        for (const body of graph.bodies[joint]!) changed.add(body);
      }
      for (const body of bodies) seen.add(body);
    }
    // What is left: joints to immovable bodies, gears and pulleys.
    for (const body of this.edited) {
      for (const joint of graph.jointsOf(body)) {
        if (roles[joint] !== UNPLANNED || uncoloured.has(joint)) continue;
        if (graph.couplings.has(joint)) uncoloured.add(joint);
        else this.assign(joint, TREE);
      }
    }
    return changed;
  }

  private isMotor(joint: number): boolean {
    return (this.specs.get(joint, JointSpec.modes) & Mode.motors) !== 0;
  }

  /** Whether a structure is small, and moves on its loops. Loops of welds alone are left to iteration, which is quicker. */
  private isLinkage({ bodies, joints }: Neighbourhood): boolean {
    const moves = ([joint, isOnLoop]: [number, boolean]): boolean =>
      isOnLoop && (this.specs.get(joint, JointSpec.modes) & ALL_LOCKED) !== ALL_LOCKED;
    const cuts = joints.size - bodies.length + 1;
    if (!fitsLinkage(joints.size, cuts) || ![...joints].some(moves)) return false;
    const hasMotor = (body: number): boolean => this.graph.jointsOf(body).some((joint) => this.isMotor(joint));
    return cuts <= MAX_PASSIVE_CUTS || bodies.some(hasMotor);
  }

  private treeJointsOf(body: number): number[] {
    return this.graph.jointsOf(body).filter((joint) => this.roles[joint] === TREE);
  }

  /** A tree's bodies. A joint that would make it too large is taken out, and so are those that close loops, unless it fits a linkage. */
  private boundTree(start: number, pending: Set<number>, uncoloured: Set<number>): Uint32Array {
    const reachedBy = new Map([[start, NONE]]);
    const cuts = new Set<number>();
    const takeOut = (joint: number): void => {
      this.assign(joint, UNPLANNED);
      uncoloured.add(joint);
      for (const body of this.graph.bodies[joint]!) pending.add(body);
    };
    for (const [body, entry] of reachedBy) {
      for (const joint of this.treeJointsOf(body)) {
        const other = this.graph.across(joint, body);
        if (joint === entry || other === NONE) continue;
        if (reachedBy.has(other)) cuts.add(joint);
        else if (reachedBy.size <= MAX_TREE) reachedBy.set(other, joint);
        else takeOut(joint);
      }
    }
    if (!fitsLinkage(reachedBy.size - 1 + cuts.size, cuts.size)) cuts.forEach(takeOut);
    return sorted(reachedBy.keys());
  }

  /** A body's joints to immovable ones belong to its tree. If it has none, but lies on loops, they are solved as those are. */
  private placeAnchors(body: number, isAlone: boolean, uncoloured: Set<number>): void {
    const { graph, roles } = this;
    const joints = graph.jointsOf(body).filter((joint) => !graph.couplings.has(joint));
    const anchors = joints.filter((joint) => graph.across(joint, body) === NONE);
    const isOnLoops = isAlone && anchors.length < joints.length;
    for (const joint of anchors) {
      if (isOnLoops !== (roles[joint] === TREE)) continue;
      this.assign(joint, isOnLoops ? UNPLANNED : TREE);
      if (isOnLoops) uncoloured.add(joint);
    }
  }

  /** Writes the list of a body's tree. */
  private orderTree(start: number, pending: Set<number>, done: Set<number>, uncoloured: Set<number>): void {
    const { graph, specs } = this;
    if (!graph.dynamic.has(start)) {
      const isIdle = (joint: number): boolean => !graph.bodies[joint]!.some((body) => graph.dynamic.has(body));
      for (const joint of this.treeJointsOf(start).filter(isIdle)) this.link([joint], TREE);
      return;
    }
    const bodies = this.boundTree(start, pending, uncoloured);
    for (const body of bodies) this.placeAnchors(body, bodies.length === 1, uncoloured);
    for (const body of bodies) done.add(body);
    const { places, length, isLinkage } = orderOf(graph, {
      bodies,
      jointsOf: (body) => this.treeJointsOf(body),
      isMotor: (joint) => this.isMotor(joint),
    });
    for (const [joint, place] of places) specs.set(joint, JointSpec.place, place);
    const key = isLinkage ? JointKey.linkage : TREE + Math.min(31 - Math.clz32(length), TREE_SIZES - 1);
    this.link([...places.keys()], key, length);
  }

  /** Gives a joint on a loop the most joints that either of its bodies has. */
  private count(joint: number): void {
    const { graph } = this;
    const counts = graph.bodies[joint]!.map((body) => (graph.dynamic.has(body) ? graph.jointsOf(body).length : 0));
    this.specs.set(joint, JointSpec.valence, this.roles[joint] < JointKey.coupling ? Math.max(...counts) : 0);
  }

  private colour(joints: ReadonlySet<number>): void {
    const { graph, roles } = this;
    /** By body, a bit for each key that its joints have. */
    const masks = new Map<number, number>();
    const maskOf = (body: number): number =>
      masks.get(body) ??
      graph.jointsOf(body).reduce((mask, joint) => mask | (roles[joint] < TREE ? 1 << roles[joint] : 0), 0);
    for (const joint of sorted(joints)) {
      if (roles[joint] !== UNPLANNED) continue;
      const bodies = graph.bodies[joint]!.filter((body) => graph.dynamic.has(body));
      const first = graph.couplings.has(joint) ? JointKey.coupling : JointKey.loop;
      const free = ~(bodies.reduce((mask, body) => mask | maskOf(body), 0) >>> first) | (1 << LIST);
      const key = first + 31 - Math.clz32(free & -free);
      for (const body of bodies) masks.set(body, maskOf(body) | (1 << key));
      this.assign(joint, key);
    }
  }
}
