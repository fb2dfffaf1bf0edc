/** Jolt's wheeled vehicle, with wheels cast as cylinders. Its engine and gearbox stand in for the wheels' torques. */
import type loadJolt from 'jolt-physics/wasm-compat-multithread';
import type { VehicleOptions } from '../../src/index.ts';

type Jolt = Awaited<ReturnType<typeof loadJolt>>;

export function addVehicle(
  jolt: Jolt,
  system: loadJolt.PhysicsSystem,
  body: loadJolt.Body,
  layer: number,
  car: VehicleOptions,
): void {
  const settings = new jolt.VehicleConstraintSettings();
  for (const { position, radius, suspension, maxSteering = 0, maxBrake = 0 } of car.wheels) {
    const wheel = Object.assign(new jolt.WheelSettingsWV(), {
      mRadius: radius,
      mWidth: radius / 2,
      mSuspensionMinLength: 0,
      mSuspensionMaxLength: suspension.length,
      mMaxSteerAngle: maxSteering,
      mMaxBrakeTorque: maxBrake,
    });
    wheel.mPosition.Set(position[0], position[1], position[2]);
    Object.assign(wheel.mSuspensionSpring, { mFrequency: suspension.frequency, mDamping: suspension.dampingRatio });
    settings.mWheels.push_back(wheel);
  }
  const controller = new jolt.WheeledVehicleControllerSettings();
  for (let left = 0; left < car.wheels.length; left += 2) {
    const axle = { mLeftWheel: left, mRightWheel: left + 1, mEngineTorqueRatio: 2 / car.wheels.length };
    controller.mDifferentials.push_back(Object.assign(new jolt.VehicleDifferentialSettings(), axle));
  }
  settings.mController = controller;
  const constraint = new jolt.VehicleConstraint(body, settings);
  constraint.SetVehicleCollisionTester(new jolt.VehicleCollisionTesterCastCylinder(layer, 0.1));
  system.AddConstraint(constraint);
  system.AddStepListener(new jolt.VehicleConstraintStepListener(constraint));
  jolt
    .castObject(constraint.GetController(), jolt.WheeledVehicleController)
    .SetDriverInput(car.throttle ?? 0, -(car.steering ?? 0), car.brake ?? 0, 0);
}
