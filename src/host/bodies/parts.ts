import type { Backend } from '../../backends/backend.ts';
import { Edit } from '../../generated/layout.ts';
import { Flag, NONE } from '../../kernels/core/constants.ts';
import { Change } from '../../kernels/features/edits/constants.ts';
import { invert } from '../../math/algebra.ts';
import { childrenIn } from '../../shapes/child-trie.ts';
import { inherit } from '../../shapes/compound.ts';
import type { Child, ChildTrie, Part } from '../../shapes/core/prepared.ts';
import { isSamePrimitive } from '../../shapes/registry.ts';
import { slotOfId } from '../core/ids.ts';
import { wholeChildOf, writeOneWay } from './body-record.ts';
import type { BodyDefinition } from './definition.ts';
import { clearSlot, writeMaterialEdit, writeShapeEdit, type EditTarget } from './edit-writer.ts';
import { hasSameFilter } from './material.ts';
import { PartTrees } from './part-trees.ts';

/** A child of one body, with its parts' hidden ids and their leaves in the body's tree. */
interface Attached {
  readonly child: Child;
  readonly ids: readonly number[];
  readonly leaves: readonly number[];
}

interface Compound {
  trie: ChildTrie;
  tree: number;
  /** By number, in order. */
  children: Map<number, Attached>;
  /** All their ids, if they have been listed since the last change. */
  ids?: readonly number[];
}

const areSame = (first: readonly number[], second: readonly number[]): boolean =>
  first === second || (first.length === second.length && first.every((value, at) => value === second[at]));

const storedPoseOf = ({ pose }: Part): number[] => [...pose.position, ...pose.rotation].map(Math.fround);

/** Whether a part keeps its pairs when one takes the place of the other. */
function collideAlike({ material }: BodyDefinition, first: Part, second: Part): boolean {
  return (
    (first.shape === second.shape || isSamePrimitive(first.shape, second.shape.source)) &&
    areSame(storedPoseOf(first), storedPoseOf(second)) &&
    hasSameFilter(inherit(material, first.material), inherit(material, second.material))
  );
}

/** Gives each part of a compound a slot, whose record holds its shape, material and filter, and a leaf in a BVH. */
export class Parts {
  readonly trees: PartTrees;
  private readonly target: EditTarget;
  /** By their owners' slots. */
  private readonly compounds = new Map<number, Compound>();

  constructor(backend: Backend, target: EditTarget) {
    this.trees = new PartTrees(backend);
    this.target = target;
  }

  /** The hidden ids of a body's parts, in order of number. */
  idsOf(owner: number): readonly number[] | undefined {
    const compound = this.compounds.get(owner);
    return compound && (compound.ids ??= [...compound.children.values()].flatMap(({ ids }) => ids));
  }

  /** The root of a body's BVH, for `Body.data`. */
  treeOf(owner: number): number {
    return this.compounds.get(owner)!.tree;
  }

  /** Visits each part of a body, with its slot. */
  visit(owner: number, visit: (part: Part, slot: number) => void): void {
    for (const { child, ids } of this.compounds.get(owner)?.children.values() ?? [])
      child.parts.forEach((part, at) => visit(part, slotOfId(ids[at])));
  }

  attach(owner: number, definition: BodyDefinition): void {
    const trie = definition.centred.children;
    if (!trie) return;
    const children = childrenIn(trie);
    const ids: number[] = [];
    for (const { parts } of children) for (const id of this.writeChild(owner, definition, parts)) ids.push(id);
    this.adopt(owner, trie, children, ids);
  }

  /** The parts' ids go back in such a way that `attach` would take them again. */
  detach(owner: number): void {
    for (const id of this.idsOf(owner)!.toReversed()) this.free(id);
    this.forget(owner);
  }

  /** Puts a child, or none, in the place of the one with this number. `definition` is the body's with that change. */
  replace(owner: number, definition: BodyDefinition, number: number, child: Child | undefined): void {
    const compound = this.compounds.get(owner)!;
    const old = compound.children.get(number);
    const ids = this.writeChild(owner, definition, child?.parts ?? [], old);
    if (old) this.drop(compound, old);
    if (child) {
      const attached = this.hold(child, ids);
      compound.children.set(number, attached);
      compound.tree = this.trees.insert(compound.tree, attached.leaves);
    } else {
      compound.children.delete(number);
    }
    compound.trie = definition.centred.children!;
    compound.ids = undefined;
  }

  /** For when the body's material, which its parts inherit, has changed. */
  writeMaterials(owner: number, definition: BodyDefinition): void {
    this.visit(owner, (part, slot) => this.writeMaterial(slot, definition, part, 0));
  }

  /** Takes a snapshot's parts, and writes no edits. */
  load(definitions: readonly (BodyDefinition | undefined)[], partIds: ReadonlyMap<number, readonly number[]>): void {
    for (const owner of this.compounds.keys()) if (!partIds.has(owner)) this.forget(owner);
    for (const [owner, ids] of partIds) {
      const trie = definitions[owner]!.centred.children!;
      if (this.compounds.get(owner)?.trie !== trie || !areSame(this.idsOf(owner)!, ids))
        this.adopt(owner, trie, childrenIn(trie), ids);
    }
  }

  /** Makes these a body's children. Those that it has already, in the same slots, keep their leaves. */
  private adopt(owner: number, trie: ChildTrie, children: readonly Child[], ids: readonly number[]): void {
    const compound = this.compounds.get(owner) ?? { trie, tree: NONE, children: new Map<number, Attached>() };
    const [old, now] = [compound.children, new Map<number, Attached>()];
    const added: number[] = [];
    let end = 0;
    for (const child of children) {
      const own = ids.slice(end, (end += child.parts.length));
      let attached = old.get(child.number);
      if (attached?.child === child && areSame(attached.ids, own)) old.delete(child.number);
      else for (const leaf of (attached = this.hold(child, own)).leaves) added.push(leaf);
      now.set(child.number, attached);
    }
    for (const attached of old.values()) this.drop(compound, attached);
    this.compounds.set(owner, { trie, tree: this.trees.insert(compound.tree, added), children: now, ids });
  }

  private forget(owner: number): void {
    const { tree, children } = this.compounds.get(owner)!;
    for (const { child } of children.values()) this.use(child, -1);
    this.trees.release(tree);
    this.compounds.delete(owner);
  }

  private hold(child: Child, ids: readonly number[]): Attached {
    this.use(child, 1);
    return { child, ids, leaves: child.parts.map((part, at) => this.trees.leafFor(slotOfId(ids[at]), part.box)) };
  }

  private drop(compound: Compound, { child, leaves }: Attached): void {
    this.use(child, -1);
    for (const leaf of leaves) compound.tree = this.trees.remove(leaf);
  }

  /** Queues the edits for a child's parts, in the slots of the child that it replaces if there is one. Gives their ids. */
  private writeChild(owner: number, definition: BodyDefinition, parts: readonly Part[], old?: Attached): number[] {
    for (const id of old?.ids.slice(parts.length) ?? []) this.free(id);
    return parts.map((part, at) => {
      const kept = old?.ids[at];
      const id = kept ?? this.take();
      if (kept && collideAlike(definition, old.child.parts[at], part))
        this.writeMaterial(slotOfId(id), definition, part, 0);
      else this.write(slotOfId(id), owner, definition, part, kept ? 0 : Change.add);
      return id;
    });
  }

  private use({ parts }: Child, change: 1 | -1): void {
    for (const { shape } of parts) this.target.geometry.use(shape, change);
  }

  private take(): number {
    const { ids, edits } = this.target;
    const first = ids.slotCount;
    const id = ids.takePart();
    for (let slot = first; slot < ids.slotCount; slot++) if (slot !== slotOfId(id)) clearSlot(edits, slot, Change.add);
    return id;
  }

  private free(id: number): void {
    clearSlot(this.target.edits, slotOfId(id));
    this.target.ids.releasePart(id);
  }

  private writeMaterial(slot: number, { material }: BodyDefinition, part: Part, changes: number): number {
    const at = this.target.edits.add(slot, changes | Change.material);
    writeMaterialEdit(this.target, at, inherit(material, part.material), 0, invert(part.pose).rotation);
    return at;
  }

  private write(slot: number, owner: number, definition: BodyDefinition, part: Part, changes: number): void {
    const { type, shape, material } = definition;
    const at = this.writeMaterial(slot, definition, part, changes | Change.definition);
    const flags = Flag[type] | Flag.part | (material.oneWay ? Flag.oneWay : 0);
    const child = shape.children ? part.number : wholeChildOf(part.shape);
    writeShapeEdit(this.target, at, owner, part.shape, this.target.geometry.rowOf(part.shape), part.pose, flags, child);
    writeOneWay(this.target.edits.records, at + Edit.body, material.oneWay, part.pose);
  }
}
