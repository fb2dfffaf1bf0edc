/** Vehicles, as a snapshot holds them. */
import { Vehicle, Wheel } from '../../generated/layout.ts';
import { check } from '../../input/schema.ts';
import { vehicleOptions } from '../../options/vehicles.ts';
import { slotOfId, type SavedIds } from '../core/ids.ts';
import { Records } from '../core/records.ts';
import { vehicleRecord, type VehicleDefinition } from '../vehicles/vehicles.ts';
import { wheelRecords } from '../vehicles/wheels.ts';
import { ensure, type Contents } from './contents.ts';
import { itemOf, ListCodec, type PackedList } from './packed-list.ts';

type Definitions = readonly (VehicleDefinition | undefined)[];
type SavedVehicles = Pick<Contents, 'vehicleControls' | 'wheelStates'>;

export const VEHICLES = new ListCodec<VehicleDefinition>((definition) => definition);

const WHEEL_STATE = [Wheel.speed, Wheel.angle, Wheel.extension];

export const wheelCountOf = (definitions: Definitions): number =>
  definitions.reduce((end, each) => Math.max(end, each ? each.first + each.wheels.length : 0), 0);

/** The definitions by slot. Each must have a chassis and wheels of its own. */
export function resolveVehicles(ids: SavedIds, list: PackedList, bodyIds: SavedIds, present: Definitions): Definitions {
  let count = 0;
  const definitions = Array.from(ids.bySlot, (id, slot) => {
    if (id === 0) return undefined;
    const at = count++;
    if (VEHICLES.holds(list, at, present[slot])) return present[slot];
    const { first, ...options } = itemOf(list, at) as VehicleDefinition;
    check(`vehicles[${at}]`, vehicleOptions, options);
    return { chassis: options.chassis, first, wheels: options.wheels };
  });
  const taken = new Set<number>();
  let end = 0;
  for (const { chassis, first, wheels } of definitions.filter((each) => !!each).toSorted((p, q) => p.first - q.first)) {
    ensure(bodyIds.bySlot[slotOfId(chassis)] === chassis && !taken.has(chassis), 'vehicles');
    ensure(Number.isInteger(first) && first >= end, 'vehicles');
    taken.add(chassis);
    end = first + wheels.length;
  }
  ensure(count === list.ends.length, 'vehicles');
  return definitions;
}

function fieldsOf(records: Uint32Array, stride: number, fields: readonly number[]): Uint32Array {
  const saved = new Uint32Array((records.length / stride) * fields.length);
  return saved.map((_, at) => records[Math.floor(at / fields.length) * stride + fields[at % fields.length]]);
}

export function savedVehicles(vehicles: Uint32Array, wheels: Uint32Array): SavedVehicles {
  const controls = [0, 1, 2].map((which) => Vehicle.controls + which);
  return {
    vehicleControls: fieldsOf(vehicles, Vehicle.words, controls),
    wheelStates: fieldsOf(wheels, Wheel.words, WHEEL_STATE),
  };
}

export function checkVehicles(definitions: Definitions, { vehicleControls, wheelStates }: SavedVehicles): void {
  ensure((vehicleControls?.length ?? 0) === 3 * definitions.length, 'vehicleControls');
  ensure((wheelStates?.length ?? 0) === WHEEL_STATE.length * wheelCountOf(definitions), 'wheelStates');
}

/** The `vehicles` and `wheels` buffers, with nothing to warm-start from. */
export function restoredVehicles(definitions: Definitions, saved: SavedVehicles): Record<string, Uint32Array> {
  const vehicles = new Records(definitions.length * Vehicle.words).words;
  const wheels = new Records(wheelCountOf(definitions) * Wheel.words).words;
  definitions.forEach((definition, slot) => {
    if (!definition) return;
    vehicles.set(vehicleRecord(definition, [0, 0, 0]).words, slot * Vehicle.words);
    vehicles.set(saved.vehicleControls!.subarray(3 * slot, 3 * slot + 3), slot * Vehicle.words + Vehicle.controls);
    wheels.set(wheelRecords(slot, definition.wheels).words, definition.first * Wheel.words);
  });
  saved.wheelStates?.forEach((word, at) => {
    wheels[Math.floor(at / WHEEL_STATE.length) * Wheel.words + WHEEL_STATE[at % WHEEL_STATE.length]] = word;
  });
  return { vehicles, wheels };
}
