import { together } from '../backends/eventually.ts';
import { ATTRIBUTE_STRIDE, DrawMode, InstanceSet, POSE_STRIDE, type Poses } from './instance-set.ts';

/** Every wheel of every vehicle, scaled by its radius. */
export class WheelInstances extends InstanceSet {
  override attributes = new Float32Array(0);
  private ids: Uint32Array = new Uint32Array(0);
  private chassis: number[] = [];
  private revision = -1;

  write(buffer: GPUBuffer): void {
    this.world.writeWheelPoses(this.ids, buffer);
  }

  read(): Poses | Promise<Poses> {
    const { world, ids, chassis, count } = this;
    return together(
      [world.readVehicles(ids), world.readStatus(chassis)] as const,
      ([{ positions, rotations }, { enabled }]) => {
        const poses = new Float64Array(POSE_STRIDE * count);
        for (let index = 0; index < count; index++) {
          poses.set(positions.subarray(3 * index, 3 * index + 3), POSE_STRIDE * index);
          poses[POSE_STRIDE * index + 3] = enabled[index];
          poses.set(rotations.subarray(4 * index, 4 * index + 4), POSE_STRIDE * index + 4);
        }
        return poses;
      },
    );
  }

  protected sync(): void {
    const { world } = this;
    if (this.revision === world.revision) return;
    this.revision = world.revision;
    const ids = world.vehicleIds();
    if (ids.length === this.ids.length && ids.every((id, at) => id === this.ids[at])) return;
    const vehicles = Array.from(ids, (id) => world.getVehicle(id));
    const radii = vehicles.flatMap(({ wheels }) => wheels.map(({ radius }) => radius));
    this.ids = ids;
    this.chassis = vehicles.flatMap(({ chassis, wheels }) => wheels.map(() => chassis));
    this.count = radii.length;
    this.attributes = new Float32Array(ATTRIBUTE_STRIDE * this.count);
    radii.forEach((radius, at) =>
      this.attributes.set([radius, radius, radius, DrawMode.blended, 1, 1, 1], ATTRIBUTE_STRIDE * at),
    );
    // The wheels have been renumbered.
    this.previousStep = this.step;
  }
}
