// Shallot's AVBD solver without the rest of its engine, with the settings that its own plugin ships.
import { PENALTY_MIN, PhysicsStep } from '@dylanebert/shallot/avbd/core';
import { precompileAll, requestGPU } from '@dylanebert/shallot/runtime';
import { bodiesOf, gravityOf, plainBody } from '../engines/engine.ts';

const SETTINGS = {
  dt: 1 / 60,
  alpha: 0.99,
  penalty: PENALTY_MIN,
  betaLin: 1e4,
  gamma: 0.999,
  iterations: 6,
  maxColors: 8,
};
/** Kilograms. Its penalties are fixed numbers, so it is given masses near 1. */
const MASS_UNIT = 1000;
/** Of its buffer of bodies, each a vec4 for every body. */
const COLUMNS = { positions: 0, rotations: 1, velocities: 6, angularVelocities: 7 };

function describe({ shape, type, density }) {
  const weight = type === 'dynamic' ? density / MASS_UNIT : 0;
  if (shape.type === 'sphere')
    return { kind: 1, half: [0, 0, 0, shape.radius], mass: (weight * 4 * Math.PI * shape.radius ** 3) / 3 };
  if (shape.type !== 'box') throw new Error(`The Shallot adapter has no ${shape.type}`);
  return {
    kind: 0,
    half: [...shape.halfExtents, 0],
    mass: shape.halfExtents.reduce((mass, half) => 2 * mass * half, weight),
  };
}

function inputsOf(device, bodies, room) {
  const column = (Type, width, valuesOf) => {
    const values = new Type(width * room);
    bodies.forEach((body, at) => values.set(valuesOf(body), width * at));
    const buffer = device.createBuffer({
      size: values.byteLength,
      usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST,
    });
    device.queue.writeBuffer(buffer, 0, values);
    return buffer;
  };
  return {
    membership: column(Uint32Array, 1, () => [1]),
    pos: column(Float32Array, 4, (body) => body.position),
    quat: column(Float32Array, 4, (body) => body.rotation),
    half: column(Float32Array, 4, (body) => describe(body).half),
    mass: column(Float32Array, 1, (body) => [describe(body).mass]),
    friction: column(Float32Array, 1, (body) => [body.friction]),
    shape: column(Uint32Array, 1, (body) => [describe(body).kind]),
  };
}

let opening;

export async function shallot(scene) {
  const { device } = await (opening ??= requestGPU(undefined, [], ['subgroups']));
  const bodies = bodiesOf(scene).map(plainBody);
  const room = Math.max(bodies.length, 64);
  const inputs = inputsOf(device, bodies, room);
  const solver = await PhysicsStep.create(device, room, room, { gen: 0, mask: 1 });
  await precompileAll();
  solver.configure({ ...SETTINGS, gravity: gravityOf(scene)[1] });
  const submit = (record) => {
    const encoder = device.createCommandEncoder();
    record(encoder);
    device.queue.submit([encoder.finish()]);
  };
  async function read(source) {
    const copy = device.createBuffer({ size: source.size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    submit((encoder) => encoder.copyBufferToBuffer(source, 0, copy, 0, source.size));
    await copy.mapAsync(GPUMapMode.READ);
    const bytes = copy.getMappedRange().slice(0);
    copy.destroy();
    return bytes;
  }
  submit((encoder) => solver.pack(encoder, inputs));
  solver.boundBodies(bodies.length);
  return {
    async step(count) {
      for (let done = 0; done < count; done++) submit((encoder) => solver.record(encoder));
      const [colours, living] = new Uint32Array(await read(solver.colorCount));
      solver.boundColors(colours);
      solver.boundBodies(living);
    },
    async states() {
      const floats = new Float32Array(await read(solver.bodies));
      const columns = Object.entries(COLUMNS).map(([name, column]) => {
        const values = floats.subarray(4 * column * room, 4 * (column * room + bodies.length));
        return [name, values.filter((_, at) => name === 'rotations' || at % 4 < 3)];
      });
      return Object.fromEntries(columns);
    },
    dispose() {
      solver.destroy();
      for (const buffer of Object.values(inputs)) buffer.destroy();
    },
  };
}
