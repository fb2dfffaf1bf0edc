/** The kernels that walk the crowd and drive the traffic, on the public API alone. */
import { d, std } from 'typegpu';
import * as k from '../src/gameplay/index.ts';
import type { World } from '../src/index.ts';
import { WALKERS } from './crowd.ts';
import { DRIVEN } from './traffic.ts';

const WALKING_SPEED = 1.5;
const DRIVING_SPEED = 9;

const Field = d.struct({ half: d.f32, gravity: d.f32 });
const Flow = k.defineTable(d.vec2f);
const FallState = d.struct({ speed: d.f32 });
const Fall = k.defineData(FallState);

const walk = k.defineKernel({
  name: 'walk',
  params: Field,
  run: (body, params) => {
    'use gpu';
    const cell = std.clamp(
      std.floor(k.positionOf(body).xz + d.vec2f(params.half)),
      d.vec2f(),
      d.vec2f(2 * params.half - 1),
    );
    const flow = Flow.get(d.u32(cell.y * 2 * params.half + cell.x)) * (WALKING_SPEED + 0.1 * d.f32(body % 7));
    const speed = std.select(Fall.get(body).speed, 0, k.groundOf(body).body !== 0) + params.gravity * k.timeStep();
    Fall.set(FallState({ speed }));
    k.moveCharacter(d.vec3f(flow.x, speed, flow.y) * k.timeStep());
  },
});

/** The field has a cell for each square metre, and goes round the middle. */
export async function addWalking(world: World<boolean>, half: number): Promise<void> {
  const flow = new Float32Array(8 * half * half);
  for (let cell = 0; cell < flow.length / 2; cell++) {
    const [x, z] = [(cell % (2 * half)) - half + 0.5, Math.floor(cell / (2 * half)) - half + 0.5];
    const distance = Math.sqrt(x * x + z * z);
    flow.set([-z / distance, x / distance], 2 * cell);
  }
  world.writeTable(Flow, flow);
  await world.addKernel(walk, { group: WALKERS, params: { half, gravity: world.gravity[1] } });
}

const Lanes = d.struct({ first: d.f32, width: d.f32 });

/** Steers toward a point ahead in the nearest lane, and brakes for a car in front. */
const drive = k.defineKernel({
  name: 'drive',
  params: Lanes,
  run: (body, lanes) => {
    'use gpu';
    const position = k.positionOf(body);
    const ahead = k.directionOf(body, d.vec3f(0, 0, 1));
    const outward = std.normalize(position.xz);
    const radius =
      lanes.first + lanes.width * std.max(std.round((std.length(position.xz) - lanes.first) / lanes.width), 0);
    const aim = std.normalize(
      std.normalize(outward * radius + d.vec2f(-outward.y, outward.x) * 7) * radius - position.xz,
    );
    const gap = k.castRay(position + d.vec3f(0, 0.3, 0), ahead, 12, 0xffffffff).distance;
    const lacking = std.min(DRIVING_SPEED, gap - 4) - std.dot(k.velocityOf(body), ahead);
    k.setVehicle(std.clamp(lacking / 3, 0, 0.6), 1.5 * (aim.x * ahead.z - aim.y * ahead.x), -lacking / 3);
  },
});

export async function addDriving(world: World<boolean>, first: number, width: number): Promise<void> {
  await world.addKernel(drive, { group: DRIVEN, params: { first, width }, reach: 6 });
}
