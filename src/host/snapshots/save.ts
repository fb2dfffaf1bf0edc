import type { Backend, Job } from '../../backends/backend.ts';
import { together, type Eventually } from '../../backends/eventually.ts';
import { Body, BUFFERS, Counter, COUNTERS, RELEASE } from '../../generated/layout.ts';
import { BACKEND_COUNTERS, Flag, ListCounter, Trait } from '../../kernels/core/constants.ts';
import { fitTouches } from '../../pipeline/events.ts';
import { readBodies } from '../bodies/reads.ts';
import type { HostState } from '../state/state.ts';
import type { StructureCache } from './cache.ts';
import { savedCharacters } from './characters.ts';
import { Status } from './contents.ts';
import { savedEvents } from './events.ts';
import { checksumIn, encode } from './format.ts';
import { savedJoints } from './joints.ts';
import { storeSaver } from './stores.ts';
import { savedVehicles } from './vehicles.ts';

/** A number of elements, or the counter that has it. */
type Count = number | { counter: number };
type SavedPool = Extract<(typeof BUFFERS)[number], { saved: true }>['pool'];

const NOTHING: Job = { uploads: {}, commands: [] };

export const specOf = (buffer: string): (typeof BUFFERS)[number] => BUFFERS.find(({ name }) => name === buffer)!;

/** A buffer's first elements: a number of them, or as many as a counter says. */
function download(backend: Backend, buffer: string, count: Count): Eventually<Uint32Array> {
  const decode = (floats: Float32Array, counters: Uint32Array): Uint32Array => {
    const elements = typeof count === 'number' ? count : counters[count.counter];
    return backend.keep(new Uint32Array(floats.buffer, floats.byteOffset, (elements * specOf(buffer).stride) / 4));
  };
  return backend.fetch(NOTHING, { buffer, elements: typeof count === 'number' ? count : undefined, decode });
}

function statusOf(bodies: Uint32Array): Uint8Array {
  const status = new Uint8Array(bodies.length / Body.words);
  for (let slot = 0; slot < status.length; slot++) {
    const flags = bodies[slot * Body.words + Body.flags];
    status[slot] =
      (flags & Flag.disabled && Status.disabled) |
      (flags & Flag.hasTarget && Status.hasTarget) |
      (flags & Flag.reachedTarget && Status.reachedTarget);
  }
  return status;
}

export function snapshotOf(state: HostState, cache: StructureCache): Eventually<Uint8Array<ArrayBuffer>> {
  const { backend, bodies, joints, particles, characters, vehicles, gameplay, stepper, touching } = state;
  const slots = new Uint32Array(bodies.ids.slotCount).map((_, slot) => slot);
  const hasEvents = (bodies.history.traits & Trait.makesEvents) !== 0;
  const pairs = { counter: Counter.pairs };
  const packing = cache.structureOf(state);
  const host = {
    structure: packing.structure,
    steps: stepper.steps,
    pendingSteps: stepper.pendingSteps,
    particleSets: particles.save(),
  };
  const history = { ...bodies.history };
  const saveStores = storeSaver(gameplay.stores, slots.length);
  const plan = joints.savePlan();
  // These two may grow a pool, so they come before the downloads.
  if (hasEvents) backend.run({ uploads: {}, commands: [fitTouches] });
  const poses = readBodies(backend, slots, slots, {});
  const inUse: Record<SavedPool, Count> = {
    bodies: slots.length,
    pairs,
    touches: hasEvents ? pairs : 0,
    joints: joints.ids.slotCount,
    characters: characters.count,
    vehicles: vehicles.ids.slotCount,
    wheels: vehicles.regions.end,
  };
  const downloads = Object.entries({
    ...Object.fromEntries(
      BUFFERS.filter((spec) => spec.saved).map(({ name, pool }) => [name, download(backend, name, inUse[pool])]),
    ),
    loads: download(backend, 'loads', slots.length),
    particles: download(backend, 'particles', particles.regions.end),
    emitters: download(backend, 'emitters', particles.emitterSlots.end),
    particleHits: download(backend, 'particleHits', { counter: Counter.particleHits + ListCounter.written }),
    events: download(backend, 'events', { counter: Counter.events + ListCounter.written }),
    stored: download(backend, 'gameplay', gameplay.stores.regions.end),
    lists: download(backend, 'lists', { counter: Counter.lists + ListCounter.written }),
    counters: download(backend, 'counters', COUNTERS),
  });
  // This empty fetch captures `touching` in call order: after earlier reads of events, and before later ones.
  const touchingRead = backend.fetch(NOTHING, { buffer: 'counters', elements: 0, decode: () => [...touching] });
  return together(
    [touchingRead, poses, ...downloads.map(([, words]) => words)] as const,
    ([touchingPairs, { ids: _, ...states }, ...arrived]) => {
      const {
        loads,
        particles: living,
        emitters,
        particleHits,
        events,
        stored,
        lists,
        counters,
        ...buffers
      } = Object.fromEntries(downloads.map(([name], at) => [name, arrived[at]]));
      const bytes = encode({
        ...host,
        ...states,
        loads,
        status: statusOf(buffers.bodies),
        ...savedJoints(buffers.joints),
        ...savedVehicles(buffers.vehicles, buffers.wheels),
        characters: savedCharacters(buffers.characters),
        ...saveStores(stored, lists),
        tallies: counters.subarray(Counter.tallies, Counter.refusedActions + 1),
        particles: living,
        emitters,
        particleHits,
        ...savedEvents(events, buffers.touches),
        touching: touchingPairs,
        memory: {
          release: RELEASE,
          history,
          joints: plan,
          counters: counters.slice().fill(0, 0, BACKEND_COUNTERS),
          buffers,
        },
      });
      cache.remember(bytes.buffer, checksumIn(bytes), packing);
      return bytes;
    },
  );
}
