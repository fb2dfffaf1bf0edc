/** Converts between a snapshot's `Structure` and the host's objects for shapes, bodies and joints. */
import { check } from '../../input/schema.ts';
import { bodyChanges, MAX_BODIES, type BodyChanges } from '../../options/bodies.ts';
import { faultOf, jointOptions, type JointOptions } from '../../options/joints.ts';
import { shape as shapeSchema } from '../../options/shapes.ts';
import type { PreparedShape } from '../../shapes/core/prepared.ts';
import type { Shape } from '../../shapes/core/shape.ts';
import { columnsOf } from '../bodies/columns.ts';
import { definitionAt, type BodyDefinition } from '../bodies/definition.ts';
import { plainMassOf } from '../bodies/descriptions.ts';
import { DEFAULT_MATERIAL, type Material } from '../bodies/material.ts';
import { slotOfId, type SavedIds } from '../core/ids.ts';
import { massScaleFor } from '../core/masses.ts';
import { fullSettings, type FullSettings } from '../core/settings.ts';
import { canBeGeared } from '../joints/joints.ts';
import type { HostState } from '../state/state.ts';
import type { VehicleDefinition } from '../vehicles/vehicles.ts';
import { ensure, type Structure } from './contents.ts';
import { itemOf, ListCodec } from './packed-list.ts';
import type { Concatenation } from './packing.ts';
import { resolveVehicles, VEHICLES } from './vehicles.ts';

/** A structure as the host keeps it. */
export interface Resolved {
  readonly settings: FullSettings;
  /** At least those that have rows in `geometry`, or parts. */
  readonly shapes: readonly PreparedShape[];
  /** `definitions`, `joints` and `vehicles` are indexed by slot. */
  readonly definitions: (BodyDefinition | undefined)[];
  readonly joints: (JointOptions | undefined)[];
  readonly vehicles: readonly (VehicleDefinition | undefined)[];
  /** By a compound's slot. */
  readonly partIds: ReadonlyMap<number, readonly number[]>;
}

/** A structure as it is stored, with the host objects that it resolves to. */
export interface PackedStructure {
  readonly structure: Structure<Concatenation>;
  readonly resolved: Resolved;
}

/** The options that recreate a definition, without its shape and the material's defaults. */
function plainDefinition(definition: BodyDefinition): BodyChanges {
  const { type, density, material } = definition;
  const given = Object.entries(material).filter(([name, value]) => value !== DEFAULT_MATERIAL[name as keyof Material]);
  return { type, density, ...plainMassOf(definition), ...Object.fromEntries(given) };
}

const SHAPES = new ListCodec<PreparedShape>(({ source }) => source);
const DEFINITIONS = new ListCodec<BodyDefinition>(plainDefinition);
const JOINTS = new ListCodec<JointOptions>((options) => options);

/** Gives equal items one index in a list. Items that only share a hash each get their own. */
class Interner<Item> {
  readonly items: Item[] = [];
  private readonly indices = new Map<number, number>();

  indexOf(item: Item, hash: number, isEqual: (index: number) => boolean): number {
    const known = this.indices.get(hash >> 1);
    if (known !== undefined && isEqual(known)) return known;
    this.indices.set(hash >> 1, this.items.length);
    return this.items.push(item) - 1;
  }
}

export function packStructure({ bodies, joints, vehicles, stepper }: HostState): PackedStructure {
  const [shapes, definitions] = [new Interner<PreparedShape>(), new Interner<BodyDefinition>()];
  const definitionShapes: number[] = [];
  const indexOf = (definition: BodyDefinition): number => {
    const shapeHash = SHAPES.hashOf(definition.shape);
    const shape = shapes.indexOf(definition.shape, shapeHash, (at) =>
      SHAPES.areEqual(shapes.items[at], definition.shape),
    );
    const isEqual = (at: number): boolean =>
      definitionShapes[at] === shape && DEFINITIONS.areEqual(definitions.items[at], definition);
    const index = definitions.indexOf(definition, DEFINITIONS.hashOf(definition) ^ shapeHash, isEqual);
    definitionShapes[index] = shape;
    return index;
  };
  const known = new Map<BodyDefinition | undefined, number>([[undefined, -1]]);
  const indices = new Int32Array(bodies.ids.slotCount);
  const partIds = new Map<number, readonly number[]>();
  for (let slot = 0; slot < indices.length; slot++) {
    const definition = bodies.definitionOf(slot);
    indices[slot] = known.get(definition) ?? known.set(definition, indexOf(definition)).get(definition)!;
    if (definition?.centred.children) partIds.set(slot, bodies.parts.idsOf(slot)!);
  }
  const structure = {
    settings: stepper.settings,
    shapes: SHAPES.pack(shapes.items),
    definitions: DEFINITIONS.pack(definitions.items),
    definitionShapes: Uint32Array.from(definitionShapes),
    bodies: indices,
    bodyIds: bodies.ids.save(),
    partIds: Uint32Array.from([...partIds.values()].flat()),
    jointIds: joints.ids.save(),
    joints: JOINTS.pack(joints.options.filter((each) => !!each)),
    vehicleIds: vehicles.ids.save(),
    vehicles: VEHICLES.pack(vehicles.definitions.filter((each) => !!each)),
  };
  const resolved = {
    settings: stepper.settings,
    // Edits can make equal heightfields, which are packed as one but stored apart.
    shapes: [...known.keys()].flatMap((each) => ((each?.shape.geometry ?? each?.shape.children) ? each.shape : [])),
    definitions: Array.from(indices, (_, slot) => bodies.definitionOf(slot)),
    joints: [...joints.options],
    vehicles: [...vehicles.definitions],
    partIds,
  };
  return { structure, resolved };
}

/** Every id must name its own slot, and no slot may be used twice. `isTaken` tells those that hold a body or joint. */
function checkIds(
  what: string,
  { bySlot, free, freeParts }: SavedIds,
  hidden: Uint32Array,
  isTaken: (slot: number) => boolean,
): void {
  const isUsed = new Uint8Array(bySlot.length);
  for (let slot = 0; slot < bySlot.length; slot++) {
    isUsed[slot] = Number(isTaken(slot));
    ensure(bySlot[slot] === 0 || (isUsed[slot] === 1 && slotOfId(bySlot[slot]) === slot), what);
  }
  for (const ids of [free, freeParts ?? [], hidden])
    for (const id of ids) ensure(id >= MAX_BODIES && isUsed[slotOfId(id)]++ === 0, what);
}

function resolveBodies(
  { bodies }: HostState,
  structure: Structure,
  settings: FullSettings,
): Pick<Resolved, 'shapes' | 'definitions' | 'partIds'> {
  const { shapeCache } = bodies.geometry;
  const scale = massScaleFor(settings.mutualGravity);
  const [shapes, distinct]: [PreparedShape[], BodyDefinition[]] = [[], []];

  function shapeAt(at: number, present: PreparedShape | undefined): PreparedShape {
    if (SHAPES.holds(structure.shapes, at, present)) return present;
    const shape = itemOf(structure.shapes, at);
    check(`shapes[${at}]`, shapeSchema, shape);
    return shapeCache.prepare(`shapes[${at}]`, shape as Shape);
  }

  function definitionFor(at: number, present: BodyDefinition | undefined): BodyDefinition {
    ensure(at >= 0 && structure.definitionShapes[at] < structure.shapes.ends.length, 'bodies');
    const shape = (shapes[structure.definitionShapes[at]] ??= shapeAt(structure.definitionShapes[at], present?.shape));
    if (present?.shape === shape && DEFINITIONS.holds(structure.definitions, at, present)) return present;
    const [where, options] = [`definitions[${at}]`, itemOf(structure.definitions, at)];
    check(where, bodyChanges, options);
    const columns = {
      ...columnsOf(where, shapeCache, options as BodyChanges, 1),
      shape: { values: [shape], stride: 0 },
    };
    return definitionAt(where, columns, 0, scale, undefined);
  }

  const definitions: (BodyDefinition | undefined)[] = [];
  const partIds = new Map<number, number[]>();
  let parts = 0;
  for (let slot = 0; slot < structure.bodies.length; slot++) {
    const at = structure.bodies[slot];
    const definition = at === -1 ? undefined : (distinct[at] ??= definitionFor(at, bodies.definitionOf(slot)));
    definitions.push(definition);
    const count = definition?.centred.children?.partCount;
    if (count) partIds.set(slot, Array.from(structure.partIds.subarray(parts, (parts += count))));
  }
  ensure(parts === structure.partIds.length && definitions.length === structure.bodyIds.bySlot.length, 'bodyIds');
  checkIds('bodyIds', structure.bodyIds, structure.partIds, (slot) => definitions[slot] !== undefined);
  return { shapes: shapes.filter(Boolean), definitions, partIds };
}

function resolveJoints({ joints }: HostState, structure: Structure): Resolved['joints'] {
  const { jointIds, bodyIds } = structure;
  checkIds('jointIds', jointIds, new Uint32Array(), (slot) => jointIds.bySlot[slot] !== 0);

  function jointAt(at: number, present: JointOptions | undefined): JointOptions {
    if (JOINTS.holds(structure.joints, at, present)) return present;
    const options = itemOf(structure.joints, at) as JointOptions;
    check(`joints[${at}]`, jointOptions, options);
    ensure(faultOf(options) === undefined, 'joints');
    return options;
  }

  const exists = (id: number): boolean => bodyIds.bySlot[slotOfId(id)] === id;
  const bySlot: Resolved['joints'] = [];
  let count = 0;
  for (let slot = 0; slot < jointIds.bySlot.length; slot++) {
    const options = jointIds.bySlot[slot] === 0 ? undefined : jointAt(count++, joints.options[slot]);
    ensure(!options || options.type === 'gear' || (exists(options.a) && exists(options.b ?? options.a)), 'joints');
    bySlot.push(options);
  }
  const isGeared = (id: number): boolean => jointIds.bySlot[slotOfId(id)] === id && canBeGeared(bySlot[slotOfId(id)]);
  for (const options of bySlot)
    if (options?.type === 'gear') ensure(Array.from(options.joints).every(isGeared), 'joints');
  ensure(count === structure.joints.ends.length, 'joints');
  return bySlot;
}

/**
 * Finds the host's objects for a structure, and changes nothing. An item is unpacked and checked only if it differs
 * from what its slot has now.
 */
export function resolve(state: HostState, structure: Structure): Resolved {
  const settings = fullSettings(structure.settings);
  const { vehicleIds, vehicles, bodyIds } = structure;
  if (vehicleIds) checkIds('vehicleIds', vehicleIds, new Uint32Array(), (slot) => vehicleIds.bySlot[slot] !== 0);
  ensure(!vehicleIds === !vehicles, 'vehicles');
  return {
    settings,
    ...resolveBodies(state, structure, settings),
    joints: resolveJoints(state, structure),
    vehicles: vehicleIds ? resolveVehicles(vehicleIds, vehicles!, bodyIds, state.vehicles.definitions) : [],
  };
}
