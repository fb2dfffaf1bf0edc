import { Edit } from '../../generated/layout.ts';
import { Flag } from '../../kernels/core/constants.ts';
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

/** A child of one body, with the hidden ids of its parts' slots. */
interface Attached {
  readonly child: Child;
  readonly ids: readonly number[];
}

interface Compound {
  trie: ChildTrie;
  /** By number, in order. */
  readonly children: Map<number, Attached>;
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

/** Gives each part of a compound a slot, whose record holds its shape, material and filter. */
export class Parts {
  private readonly target: EditTarget;
  /** By their owners' slots. */
  private readonly compounds = new Map<number, Compound>();

  constructor(target: EditTarget) {
    this.target = target;
  }

  /** The hidden ids of a body's parts, in order of number. */
  idsOf(owner: number): readonly number[] | undefined {
    const compound = this.compounds.get(owner);
    return compound && (compound.ids ??= [...compound.children.values()].flatMap(({ ids }) => ids));
  }

  /** Visits each part of a body, with its slot. */
  visit(owner: number, visit: (part: Part, slot: number) => void): void {
    for (const { child, ids } of this.compounds.get(owner)?.children.values() ?? [])
      child.parts.forEach((part, at) => visit(part, slotOfId(ids[at])));
  }

  attach(owner: number, definition: BodyDefinition): void {
    const trie = definition.centred.children;
    if (!trie) return;
    this.compounds.set(owner, { trie, children: new Map() });
    for (const child of childrenIn(trie)) this.replace(owner, definition, child.number, child);
  }

  /** The parts' ids go back in such a way that `attach` would take them again. */
  detach(owner: number): void {
    const compound = this.compounds.get(owner);
    if (!compound) return;
    for (const id of this.idsOf(owner)!.toReversed()) this.free(id);
    for (const { child } of compound.children.values()) this.use(child, -1);
    this.compounds.delete(owner);
  }

  /** Puts a child, or none, in the place of the one with this number. `definition` is the body's with that change. */
  replace(owner: number, definition: BodyDefinition, number: number, child: Child | undefined): void {
    const compound = this.compounds.get(owner)!;
    const old = compound.children.get(number);
    const parts = child?.parts ?? [];
    for (const id of old?.ids.slice(parts.length) ?? []) this.free(id);
    const ids = parts.map((part, at) => {
      const kept = old?.ids[at];
      const id = kept ?? this.target.ids.takeHidden();
      if (kept && collideAlike(definition, old.child.parts[at], part))
        this.writeMaterial(slotOfId(id), definition, part, 0);
      else this.write(slotOfId(id), owner, definition, part, kept ? 0 : Change.add);
      return id;
    });
    if (old) this.use(old.child, -1);
    if (child) this.use(child, 1);
    if (child) compound.children.set(number, { child, ids });
    else compound.children.delete(number);
    compound.trie = definition.centred.children!;
    compound.ids = undefined;
  }

  /** For when the body's material, which its parts inherit, has changed. */
  writeMaterials(owner: number, definition: BodyDefinition): void {
    this.visit(owner, (part, slot) => this.writeMaterial(slot, definition, part, 0));
  }

  /** Takes a snapshot's parts, and writes no edits. */
  load(definitions: readonly (BodyDefinition | undefined)[], partIds: ReadonlyMap<number, readonly number[]>): void {
    for (const [owner, { trie, children }] of this.compounds) {
      if (definitions[owner]?.centred.children === trie && areSame(this.idsOf(owner)!, partIds.get(owner)!)) continue;
      for (const { child } of children.values()) this.use(child, -1);
      this.compounds.delete(owner);
    }
    for (const [owner, ids] of partIds) {
      if (this.compounds.has(owner)) continue;
      const trie = definitions[owner]!.centred.children!;
      const children = new Map<number, Attached>();
      let end = 0;
      for (const child of childrenIn(trie)) {
        children.set(child.number, { child, ids: ids.slice(end, (end += child.parts.length)) });
        this.use(child, 1);
      }
      this.compounds.set(owner, { trie, children, ids });
    }
  }

  private use({ parts }: Child, change: 1 | -1): void {
    for (const { shape } of parts) this.target.geometry.use(shape, change);
  }

  private free(id: number): void {
    clearSlot(this.target.edits, slotOfId(id));
    this.target.ids.releaseHidden(id);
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
    writeShapeEdit(this.target, at, owner, part.shape, part.pose, flags, child);
    writeOneWay(this.target.edits.records, at + Edit.body, material.oneWay, part.pose);
  }
}
