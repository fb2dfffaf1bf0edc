/** Vehicles' wheels, as users read them. */
import type { Backend } from '../../backends/backend.ts';
import type { Eventually } from '../../backends/eventually.ts';
import { WheelReport, WorldPose } from '../../generated/layout.ts';
import { copyFor } from '../core/gpu-buffers.ts';
import { jobOver } from '../core/slot-job.ts';
import { Table } from '../core/table.ts';
import type { Vehicles } from './vehicles.ts';

export interface VehicleStates {
  ids: Uint32Array;
  /** Three for each vehicle: its throttle, steering and brake. */
  controls: Float32Array;
  /** The other fields are by wheel. Those of vehicle `i` are from `wheelStarts[i]` up to `wheelStarts[i + 1]`. */
  wheelStarts: Uint32Array;
  /** In the world. A wheel's axle is its own x. */
  positions: Float64Array;
  rotations: Float32Array;
  /** About the axle, in rad/s: positive as it rolls forward. */
  spins: Float32Array;
  /** Metres above the bottom of its travel. */
  compressions: Float32Array;
  /** The ground's force along its normal, in newtons. */
  loads: Float32Array;
  /** Two for each: how fast the tyre slides over the ground, forward and toward its +x, in m/s. */
  slips: Float32Array;
  /** The body that it is on, or 0. */
  grounds: Uint32Array;
}

function wheelsOf({ definitions }: Vehicles, slots: Uint32Array): [starts: Uint32Array, indices: Uint32Array] {
  const starts = new Uint32Array(slots.length + 1);
  slots.forEach((slot, at) => (starts[at + 1] = starts[at] + definitions[slot]!.wheels.length));
  const indices = new Uint32Array(starts[slots.length]);
  slots.forEach((slot, at) => {
    for (let wheel = starts[at]; wheel < starts[at + 1]; wheel++)
      indices[wheel] = definitions[slot]!.first + wheel - starts[at];
  });
  return [starts, indices];
}

export function readVehicles(
  backend: Backend,
  vehicles: Vehicles,
  [ids, slots]: [Uint32Array, Uint32Array],
  params: Uint8Array,
): Eventually<VehicleStates> {
  const [wheelStarts, indices] = wheelsOf(vehicles, slots);
  const { pose, slip } = WheelReport;
  const decode = (floats: Float32Array): VehicleStates => {
    const table = new Table(floats, WheelReport.words, indices.length);
    const firsts = Array.from(slots, (_, at) => wheelStarts[at] * WheelReport.words);
    return {
      ids,
      controls: new Table(floats, WheelReport.words, 0).select(firsts).vectors(WheelReport.controls),
      wheelStarts,
      positions: table.locations([pose + WorldPose.position, pose + WorldPose.remainder]),
      rotations: table.floats(...[0, 1, 2, 3].map((part) => pose + WorldPose.rotation + part)),
      spins: table.floats(WheelReport.spin),
      compressions: table.floats(WheelReport.compression),
      loads: table.floats(WheelReport.load),
      slips: table.floats(slip, slip + 1),
      grounds: table.words(WheelReport.ground),
    };
  };
  backend.reserve('wheelReports', indices.length);
  const job = jobOver(backend, 'reportWheels', indices, 0, { params });
  return backend.fetch(job, { buffer: 'wheelReports', elements: indices.length, decode });
}

export function writeWheelPoses(backend: Backend, vehicles: Vehicles, slots: Uint32Array, outside: GPUBuffer): void {
  const [, indices] = wheelsOf(vehicles, slots);
  const copy = copyFor('writeWheelPoses: buffer', outside, 'COPY_DST', 'poses', 0, 8 * indices.length);
  backend.reserve('poses', 2 * indices.length);
  backend.run({ ...jobOver(backend, 'writeWheelPoses', indices), copiesOut: [copy] });
}
