/** The part of a snapshot that steps do not change: settings, ids, and what bodies and joints are. */
import type { Shape } from '../../shapes/shape.ts';
import type { Build } from '../build.ts';
import type { Columns } from '../columns.ts';
import type { SavedIds } from '../ids.ts';
import type { JointOptions } from '../joints/options.ts';
import { USUAL_MATERIAL } from '../material.ts';
import { partsOf, type Parts } from '../parts.ts';
import type { FullSettings } from '../stepper.ts';
import type { Contents } from './format.ts';
import { pack, unpack } from './packing.ts';

interface Structure {
  readonly settings: FullSettings;
  readonly shapes: Shape[];
  readonly builds: (Omit<Build, 'shape'> & { shape: number })[];
  /** By slot: a place in `builds`, or -1. */
  readonly bodies: Int32Array;
  readonly bodyIds: SavedIds;
  /** Each compound's slot, and its parts' ids. */
  readonly parts: [number, number[]][];
  readonly jointIds: SavedIds;
  readonly joints: (JointOptions | undefined)[];
}

/** Gives equal values one place in a list. */
class Listing<T> {
  readonly items: T[] = [];
  private readonly places = new Map<unknown, number>();

  placeOf(key: unknown, item: T): number {
    if (!this.places.has(key)) this.places.set(key, this.items.push(item) - 1);
    return this.places.get(key)!;
  }
}

function describeStructure({ bodies, joints, stepper }: Parts): Structure {
  const shapes = new Listing<Shape>();
  const builds = new Listing<Structure['builds'][number]>();
  const known = new Map<Build | undefined, number>([[undefined, -1]]);
  const places = new Int32Array(bodies.ids.slotCount).map((_, slot) => {
    const build = bodies.buildOf(slot);
    if (!known.has(build)) {
      const { source, geometry, parts } = build.shape;
      const plain = { ...build, shape: shapes.placeOf(geometry || parts ? source : JSON.stringify(source), source) };
      known.set(build, builds.placeOf(JSON.stringify(plain), plain));
    }
    return known.get(build)!;
  });
  return {
    settings: stepper.settings,
    shapes: shapes.items,
    builds: builds.items,
    bodies: places,
    bodyIds: bodies.ids.save(),
    parts: [...bodies.parts],
    jointIds: joints.ids.save(),
    joints: joints.options,
  };
}

/** Each world's packed structure, with the revisions that it is of. */
const latest = new WeakMap<Parts['bodies'], { revisions: unknown[]; bytes: Uint8Array }>();

const revisionsOf = ({ bodies, joints, stepper }: Parts): unknown[] => [
  bodies.revision,
  joints.revision,
  stepper.settings,
];

function knownStructure(parts: Parts): Uint8Array | undefined {
  const known = latest.get(parts.bodies);
  return revisionsOf(parts).every((revision, at) => revision === known?.revisions[at]) ? known!.bytes : undefined;
}

export function structureOf(parts: Parts): Uint8Array {
  const bytes = knownStructure(parts) ?? pack(describeStructure(parts));
  latest.set(parts.bodies, { revisions: revisionsOf(parts), bytes });
  return bytes;
}

/** Whether the world is known to have this structure already, as it mostly has in a rollback. */
export function hasStructure(parts: Parts, structure: Uint8Array): boolean {
  const known = knownStructure(parts);
  if (known?.length !== structure.length) return false;
  const [ours, theirs] = [known, structure].map(
    ({ buffer, byteOffset, length }) => new Int32Array(buffer, byteOffset, length / 4),
  );
  for (let at = 0; at < ours.length; at++) if (ours[at] !== theirs[at]) return false;
  return true;
}

/** New parts with a snapshot's bodies and joints. `empty` is called once nothing can fail, before any is written. */
export function rebuild(
  where: string,
  { backend, bodies: old, gameplay }: Parts,
  contents: Contents,
  empty: () => void,
): Parts {
  const bytes = contents.structure.slice();
  const structure = unpack<Structure>(bytes);
  const { geometry } = old;
  const shapes = structure.shapes.map((shape, at) => geometry.catalogue.prepare(`${where}: shapes[${at}]`, shape));
  const builds = structure.builds.map((build): Build => ({
    ...build,
    shape: shapes[build.shape],
    material: { ...USUAL_MATERIAL, ...build.material },
  }));
  backend.reserve('bodies', structure.bodies.length);
  backend.reserve('joints', structure.jointIds.bySlot.length);
  geometry.store(shapes);
  empty();

  const parts = partsOf(backend, structure.settings, geometry, gameplay);
  const { bodies, joints } = parts;
  const partIds = new Map(structure.parts);
  const present: Columns = {
    position: { values: contents.positions, stride: 3 },
    rotation: { values: contents.rotations, stride: 4 },
    velocity: { values: contents.velocities, stride: 3 },
    angularVelocity: { values: contents.angularVelocities, stride: 3 },
    materials: [],
  };
  bodies.ids.load(structure.bodyIds);
  structure.bodies.forEach((build, slot) => bodies.adopt(slot, builds[build], partIds.get(slot) ?? [], present));
  bodies.edits.flush();
  old.abandon();
  joints.ids.load(structure.jointIds);
  structure.joints.forEach((options, slot) => options && joints.adopt(joints.ids.idOf(slot), options));
  latest.set(bodies, { revisions: revisionsOf(parts), bytes });
  return parts;
}
