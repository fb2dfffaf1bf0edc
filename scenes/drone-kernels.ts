/** The drones' gameplay, on the public API alone. */
import { d, std } from 'typegpu';
import * as k from '../src/gameplay/index.ts';
import type { World } from '../src/index.ts';
import { Group, Score } from './drone-rules.ts';

const SIGHT = 5;
const CRUISE = 8;
const RANGE = 30;
const SHOT_SPEED = 60;
const HITS_TO_KILL = 3;
const RELOAD = 0.5;
const TEAMS = Group.red | Group.blue;

const Flight = d.struct({ arena: d.f32 });
const DroneState = d.struct({ hits: d.u32, reload: d.f32 });
const Drone = k.defineData(DroneState);
const ShotState = d.struct({ age: d.f32 });
const Shot = k.defineData(ShotState);

/** Keeps apart from all drones, flies with its own team, and turns back at the edge of the arena. */
function flocking(body: number, arena: number): d.v3f {
  'use gpu';
  const position = k.positionOf(body);
  const velocity = k.velocityOf(body);
  let apart = d.vec3f();
  let together = d.vec3f();
  let mates = d.f32(0);
  for (let other = k.firstNeighbour(position, SIGHT, TEAMS); other !== 0; other = k.nextNeighbour()) {
    const offset = k.positionOf(other) - position;
    apart -= offset / (std.dot(offset, offset) + 0.1);
    if (k.groupOf(other) === k.groupOf(body)) {
      together += k.velocityOf(other) - velocity + offset * 0.5;
      mates += 1;
    }
  }
  const outside = position - std.clamp(position, d.vec3f(-arena), d.vec3f(arena));
  return (
    apart * 12 + together / std.max(mates, 1) - outside * 2 + velocity * (CRUISE / (std.length(velocity) + 0.1) - 1)
  );
}

const fly = k.defineKernel({
  name: 'fly',
  params: Flight,
  run: (body, params) => {
    'use gpu';
    const state = Drone.get(body);
    for (let contact = k.firstContact(); contact.found; contact = k.nextContact()) {
      if (k.groupOf(contact.body) === Group.shot && contact.impulse > 0) state.hits++;
    }
    if (state.hits >= HITS_TO_KILL) {
      k.addToTally(std.select(d.u32(Score.red), d.u32(Score.blue), k.groupOf(body) === Group.red), 1);
      k.remove();
      return;
    }
    const nose = k.directionOf(body, d.vec3f(0, 0, 1));
    k.applyForce(flocking(body, params.arena) * k.massOf(body));
    k.setAngularVelocity(std.cross(nose, k.velocityOf(body)));
    state.reload -= k.timeStep();
    if (state.reload <= 0) {
      const muzzle = k.positionOf(body) + nose * 1.2;
      const target = k.castRay(muzzle, nose, RANGE, TEAMS).body;
      const fires = target !== 0 && k.groupOf(target) !== k.groupOf(body);
      if (fires) {
        k.spawn(muzzle, k.rotationOf(body), k.velocityOf(body) + nose * SHOT_SPEED);
        k.addToTally(Score.shots, 1);
      }
      state.reload = std.select(0.1 * k.random(), RELOAD, fires);
    }
    Drone.set(state);
  },
});

const expire = k.defineKernel({
  name: 'expire',
  run: (body) => {
    'use gpu';
    const age = Shot.get(body).age + k.timeStep();
    Shot.set(ShotState({ age }));
    if (age >= RELOAD || k.firstContact().found) k.remove();
  },
});

export async function addDroneKernels(world: World<boolean>, arena: number): Promise<void> {
  await world.addKernel(fly, { group: TEAMS, spawns: Group.shot, reach: SIGHT, params: { arena } });
  await world.addKernel(expire, { group: Group.shot, when: 'after' });
}
