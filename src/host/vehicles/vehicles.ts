import type { Backend } from '../../backends/backend.ts';
import { Vehicle, Wheel } from '../../generated/layout.ts';
import { InputError } from '../../input/error.ts';
import { checkNumbers, copyOf } from '../../input/values.ts';
import { Change } from '../../kernels/features/edits/constants.ts';
import { Control } from '../../kernels/features/vehicles/constants.ts';
import { CONTROLS, type BulkControls, type VehicleOptions, type WheelOptions } from '../../options/vehicles.ts';
import { run } from '../../pipeline/commands.ts';
import type { Bodies } from '../bodies/bodies.ts';
import { Ids, slotOfId, type SavedIds } from '../core/ids.ts';
import { Records } from '../core/records.ts';
import { Regions } from '../core/regions.ts';
import { wheelRecords } from './wheels.ts';

/** What steps do not change of a vehicle. `first` is where its wheels start in their buffer. */
export interface VehicleDefinition {
  readonly chassis: number;
  readonly first: number;
  readonly wheels: readonly WheelOptions[];
}

export function vehicleRecord({ chassis, first, wheels }: VehicleDefinition, controls: ArrayLike<number>): Records {
  const record = new Records(Vehicle.words);
  record.setVector(Vehicle.controls, controls);
  record.words[Vehicle.chassis] = chassis;
  record.words[Vehicle.first] = first;
  record.words[Vehicle.count] = wheels.length;
  return record;
}

/** Keeps the vehicles, and queues changes of their controls. */
export class Vehicles {
  readonly ids = new Ids('vehicle');
  readonly regions = new Regions();
  /** By slot. */
  definitions: (VehicleDefinition | undefined)[] = [];
  /** Increases when a vehicle is added or removed. */
  revision = 0;
  private readonly backend: Backend;
  private readonly bodies: Bodies;
  /** By the slot of a chassis. */
  private readonly slots = new Map<number, number>();
  private changes = new Records(Control.words);
  /** Where each vehicle's queued change starts. */
  private readonly queued = new Map<number, number>();

  constructor(backend: Backend, bodies: Bodies) {
    this.backend = backend;
    this.bodies = bodies;
  }

  add(options: VehicleOptions): number {
    const { backend, bodies } = this;
    const chassis = bodies.ids.slotOf('addVehicle', options.chassis, 'chassis');
    const { type, mass } = bodies.definitionOf(chassis);
    if (type !== 'dynamic') throw new InputError(`addVehicle: chassis must be dynamic, not ${type}`);
    if (mass === Infinity) throw new InputError('addVehicle: chassis must have a finite mass');
    if (this.slots.has(chassis)) throw new InputError('addVehicle: chassis already has a vehicle');
    backend.reserve('vehicles', this.ids.slotsAfter(1));
    const { first } = this.regions.take(options.wheels.length, (wheels) => backend.reserve('wheels', wheels));
    const id = this.ids.take();
    const slot = slotOfId(id);
    const definition = { chassis: options.chassis, first, wheels: copyOf(options.wheels) };
    this.definitions[slot] = definition;
    this.slots.set(chassis, slot);
    const record = vehicleRecord(
      definition,
      CONTROLS.map(({ name }) => options[name] ?? 0),
    );
    record.words[Vehicle.isNew] = 1;
    backend.write('vehicles', slot * Vehicle.words, record.words);
    backend.write('wheels', first * Wheel.words, wheelRecords(slot, definition.wheels).words);
    this.wake(chassis);
    return id;
  }

  set(where: string, slots: ArrayLike<number>, controls: BulkControls): void {
    for (const { plural, limits } of CONTROLS)
      if (controls[plural]) checkNumbers(`${where}: ${plural}`, controls[plural], slots.length, limits);
    this.changes = this.changes.holding((this.queued.size + slots.length) * Control.words);
    const { floats, words } = this.changes;
    for (let at = 0; at < slots.length; at++) {
      let start = this.queued.get(slots[at]);
      if (start === undefined) {
        this.queued.set(slots[at], (start = this.queued.size * Control.words));
        words[start + Control.slot] = slots[at];
        words[start + Control.given] = 0;
      }
      for (let which = 0; which < CONTROLS.length; which++) {
        const value = controls[CONTROLS[which].plural]?.[at] ?? controls[CONTROLS[which].name];
        if (value === undefined) continue;
        words[start + Control.given] |= 1 << which;
        floats[start + Control.values + which] = value;
      }
    }
  }

  remove(slot: number): void {
    const chassis = slotOfId(this.definitions[slot]!.chassis);
    this.detach([chassis]);
    this.wake(chassis);
  }

  /** Removes the vehicles of these bodies. */
  detach(chassis: ArrayLike<number>): void {
    for (let at = 0; at < chassis.length && this.slots.size > 0; at++) {
      const slot = this.slots.get(chassis[at]);
      if (slot === undefined) continue;
      const { first, wheels } = this.definitions[slot]!;
      if (this.queued.has(slot)) this.changes.words[this.queued.get(slot)! + Control.given] = 0;
      this.backend.write('vehicles', slot * Vehicle.words, new Uint32Array(Vehicle.words));
      this.regions.release({ first, size: wheels.length });
      this.definitions[slot] = undefined;
      this.slots.delete(chassis[at]);
      this.ids.release(slot);
      this.revision++;
    }
  }

  /** The bodies' edits must have been sent. */
  flush(): void {
    const count = this.queued.size;
    if (count === 0) return;
    this.queued.clear();
    this.backend.reserve('readSlots', count * Control.words);
    const uploads = { readSlots: this.changes.bytes(count * Control.words) };
    this.backend.run({ uploads, commands: [run('controlVehicles', count)] });
  }

  /** Replaces the vehicles with a snapshot's. The caller writes their records. */
  load(ids: SavedIds, definitions: readonly (VehicleDefinition | undefined)[]): void {
    this.ids.load(ids);
    this.definitions = [...definitions];
    this.slots.clear();
    definitions.forEach((each, slot) => each && this.slots.set(slotOfId(each.chassis), slot));
    this.regions.resetTo(definitions.flatMap((each) => (each ? { first: each.first, size: each.wheels.length } : [])));
    this.revision++;
  }

  private wake(chassis: number): void {
    this.bodies.applyLoads([chassis], Change.force);
    this.revision++;
  }
}
