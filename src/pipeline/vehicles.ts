/** The vehicle commands of each stage of a pass. */
import type { Command, Range } from '../backends/backend.ts';
import { Counter } from '../generated/layout.ts';
import { WheelPhase } from '../kernels/features/vehicles/constants.ts';
import { run, when } from './commands.ts';
import { queryGridCommands } from './queries.ts';

/** Each is empty in a world that has no vehicle. */
export type VehicleStages = Record<
  'start' | 'wake' | 'cast' | 'join' | 'prepare' | 'warm' | 'solve' | 'link',
  Command[]
>;

const VEHICLES: Range = { to: Counter.activeVehicles, pool: 'vehicles' };
const WHEELS: Range = { to: Counter.activeWheels, pool: 'wheels' };

export function vehicleStages(hasVehicles: boolean): VehicleStages {
  const once = (...commands: Command[]): Command[] => (hasVehicles ? commands : []);
  const riding = (kernel: 'applyWheelPushes' | 'clearRiders'): Command[] =>
    when(Counter.ridingVehicles, 'occasional', [run(kernel, { ...VEHICLES, to: Counter.ridingVehicles })]);
  const solve = (phase: number): Command[] =>
    once(run('solveVehicles', VEHICLES, phase), ...riding('applyWheelPushes'));
  return {
    start: once(run('startVehicles', 1)),
    wake: once(run('wakeWheels', WHEELS)),
    cast: once(
      ...when(Counter.activeWheels, 'common', [...queryGridCommands(0), run('castWheels', WHEELS)]),
      run('wakeWheels', WHEELS, 1),
    ),
    join: once(run('joinByWheels', WHEELS)),
    prepare: once(run('prepareVehicles', VEHICLES), ...riding('clearRiders')),
    warm: solve(WheelPhase.warm),
    solve: solve(WheelPhase.solve),
    link: once(run('linkWheels', WHEELS)),
  };
}
