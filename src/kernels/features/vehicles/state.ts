import { defineStage } from '../../core/stage.ts';
import { Vehicle, Wheel, WheelReport, WheelSpec } from './schemas.ts';

export const Vehicles = defineStage({
  buffers: {
    vehicles: { element: Vehicle, zeroed: true, saved: true },
    wheels: { element: Wheel, zeroed: true, saved: true },
    wheelReports: { element: WheelReport },
  },
  counters: {
    /** The slots of vehicles and of wheels, or 0 while no body is awake. */
    activeVehicles: {},
    activeWheels: {},
    /** The slots of vehicles, if any wheel is on a dynamic body. */
    ridingVehicles: { reset: 0 },
  },
  records: { Vehicle, Wheel, WheelReport, WheelSpec },
});
