import type { Lap } from '../backend.ts';
import { Usage } from './flags.ts';
import { CALL_BYTES, type Launch } from './planner.ts';

function encodeLaunch(pass: GPUComputePassEncoder, launch: Launch, at: number): void {
  pass.setBindGroup(0, launch.bindGroup, [at * CALL_BYTES]);
  pass.dispatchWorkgroups(launch.workgroups);
}

export function encodeLaunches(encoder: GPUCommandEncoder, launches: readonly Launch[]): void {
  const pass = encoder.beginComputePass();
  launches.forEach((launch, at) => {
    if (launch.pipeline !== launches[at - 1]?.pipeline) pass.setPipeline(launch.pipeline);
    encodeLaunch(pass, launch, at);
  });
  pass.end();
}

/** Timestamps mark only passes, so each launch gets its own. Returns the buffer that they will be in. */
export function encodeTimedLaunches(
  device: GPUDevice,
  encoder: GPUCommandEncoder,
  launches: readonly Launch[],
): { stamps: GPUBuffer; querySet: GPUQuerySet } {
  const count = 2 * launches.length;
  const querySet = device.createQuerySet({ type: 'timestamp', count });
  const stamps = device.createBuffer({ size: 8 * count, usage: Usage.queryResolve | Usage.copySource });
  launches.forEach((launch, at) => {
    const timestampWrites = { querySet, beginningOfPassWriteIndex: 2 * at, endOfPassWriteIndex: 2 * at + 1 };
    const pass = encoder.beginComputePass({ timestampWrites });
    pass.setPipeline(launch.pipeline);
    encodeLaunch(pass, launch, at);
    pass.end();
  });
  encoder.resolveQuerySet(querySet, 0, count, stamps, 0);
  return { stamps, querySet };
}

export function decodeTiming(launches: readonly Launch[], bytes: Float32Array): Lap[] {
  const nanoseconds = new BigInt64Array(bytes.slice().buffer);
  return launches.map(({ command }, at) => ({
    command,
    milliseconds: Number(nanoseconds[2 * at + 1] - nanoseconds[2 * at]) / 1e6,
  }));
}
