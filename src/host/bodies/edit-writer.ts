import { Body, Edit, Material as Layout } from '../../generated/layout.ts';
import { Change } from '../../kernels/features/edits/constants.ts';
import { IDENTITY, ZERO, type Pose, type Rotation } from '../../math/algebra.ts';
import type { CentredShape } from '../../shapes/core/prepared.ts';
import type { Ids } from '../core/ids.ts';
import { writeFrame, writeShape } from './body-record.ts';
import type { EditQueue } from './edit-queue.ts';
import type { Geometry } from './geometry.ts';
import { writeMaterial, type Material } from './material.ts';

/**
 * Accumulated over every body that the world has held, so that a step can skip unused stages: bit masks of shape kinds
 * and traits.
 */
export interface BodyFeatures {
  kinds: number;
  traits: number;
  bouncy: boolean;
  /** Whether any user kernel reads contacts, and whether any is a contact kernel. */
  readsContacts: boolean;
  editsContacts: boolean;
}

export const NO_FEATURES: BodyFeatures = {
  kinds: 0,
  traits: 0,
  bouncy: false,
  readsContacts: false,
  editsContacts: false,
};

/** What the edits of bodies and of their parts are written to. */
export interface EditTarget {
  readonly ids: Ids;
  readonly edits: EditQueue;
  readonly geometry: Geometry;
  readonly history: BodyFeatures;
}

/** `toOwnAxes` turns the axes that the body's shape was described in into those of the slot's record. */
export function writeMaterialEdit(
  { edits: { records }, history }: EditTarget,
  at: number,
  material: Material,
  attraction: number,
  toOwnAxes: Rotation,
): void {
  writeMaterial(records, at, material, attraction, toOwnAxes);
  history.traits |= records.words[at + Edit.body + Body.traits];
  history.bouncy ||= material.restitution > 0;
}

export function writeShapeEdit(
  { ids, edits: { records }, history }: EditTarget,
  at: number,
  owner: number,
  shape: CentredShape,
  data: number,
  frame: Pose,
  flags: number,
  child: number,
): void {
  writeShape(records, at + Edit.body, shape, data, flags, child);
  writeFrame(records, at + Edit.frame, frame);
  records.floats[at + Edit.material + Layout.volume] = shape.volume;
  records.words[at + Edit.owner] = owner;
  records.words[at + Edit.id] = ids.idOf(owner);
  history.kinds |= 1 << shape.kind;
}

/** Makes a slot free. One that has never been written needs `Change.add`. */
export function clearSlot(edits: EditQueue, slot: number, changes = 0): void {
  const { records } = edits;
  const state = Change.position | Change.rotation | Change.velocity | Change.spin;
  const at = edits.add(slot, changes | state | Change.definition | Change.material);
  records.setVector(at + Edit.position, ZERO);
  records.setRotation(at + Edit.rotation, IDENTITY);
  records.setVector(at + Edit.velocity, ZERO);
  records.setVector(at + Edit.spin, ZERO);
  records.words.fill(0, at + Edit.body, at + Edit.original).fill(0, at + Edit.owner, at + Edit.words);
}
