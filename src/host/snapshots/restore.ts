import { Body, BUFFERS, Character, Counter, COUNTERS, Event, ParticleHit, RELEASE } from '../../generated/layout.ts';
import { Flag, ListCounter, Trait } from '../../kernels/core/constants.ts';
import { PAIRS, run } from '../../pipeline/commands.ts';
import { fitTouches } from '../../pipeline/events.ts';
import type { Bodies } from '../bodies/bodies.ts';
import type { Columns } from '../bodies/columns.ts';
import { massScaleFor } from '../core/masses.ts';
import { jobOver } from '../core/slot-job.ts';
import { UNREAD_COUNTERS } from '../core/unread.ts';
import type { HostState } from '../state/state.ts';
import type { StructureCache } from './cache.ts';
import { checkCharacters, restoredCharacters } from './characters.ts';
import { Status, type Contents, type SolverState } from './contents.ts';
import { restoredEvents } from './events.ts';
import { reading, type Decoded } from './format.ts';
import { restoredJoints } from './joints.ts';
import { specOf } from './save.ts';
import { checkStores, lastRunOf, matchStores, restoredLists, restoreStores } from './stores.ts';
import { resolve } from './structure.ts';
import { checkVehicles, restoredVehicles } from './vehicles.ts';

type Buffers = Readonly<Record<string, Uint32Array>>;

const NO_IDS = { bySlot: new Uint32Array(), free: new Uint32Array() };

function coldCounters({ steps, tallies }: Contents, { events, particleHits, characters, lists }: Buffers): Uint32Array {
  const counters = new Uint32Array(COUNTERS);
  counters[Counter.steps] = steps;
  counters[Counter.movingCharacters] = characters.length / Character.words;
  counters[Counter.listRuns] = lastRunOf(lists);
  counters.set(tallies, Counter.tallies);
  for (const part of [ListCounter.needed, ListCounter.written]) {
    counters[Counter.lists + part] = lists.length;
    counters[Counter.events + part] = events.length / Event.words;
    counters[Counter.particleHits + part] = particleHits.length / ParticleHit.words;
  }
  return counters;
}

/** The last step's contacts are not saved, and the kernels must filter the jointed pairs again. */
function warmCounters({ counters }: SolverState): Uint32Array {
  return counters.with(Counter.contacts, 0).with(Counter.planSeen, 0);
}

/** The bodies' records, pointing to where their hulls and meshes lie now. */
function withCurrentRows(records: Uint32Array, bodies: Bodies): Uint32Array {
  let words = records;
  bodies.visitRows((slot, row) => {
    if (words[slot * Body.words + Body.data] === row) return;
    if (words === records) words = records.slice();
    words[slot * Body.words + Body.data] = row;
  });
  return words;
}

function restoreFlags({ backend, joints }: HostState, status: Uint8Array): void {
  const flags = Uint32Array.from(
    status,
    (bits) =>
      (bits & Status.disabled && Flag.disabled) |
      (bits & Status.hasTarget && Flag.hasTarget) |
      (bits & Status.reachedTarget && Flag.reachedTarget),
  );
  for (const slot of joints.graph.attached.keys()) flags[slot] |= Flag.jointed;
  backend.run(jobOver(backend, 'setBodyFlags', flags));
}

/** Resets every pair slot, and the body slots from `kept` on, to their state in a new world. */
function clear({ backend, bodies }: HostState, kept: number): void {
  const { slotCount } = bodies.ids;
  const touches = bodies.history.traits & Trait.makesEvents ? [fitTouches, run('clearTouches', PAIRS)] : [];
  backend.run({
    uploads: {},
    commands: [run('clearPairKeys', PAIRS), ...touches, run('clearSubstepStates', slotCount)],
  });
  if (kept >= slotCount) return;
  for (const { name, stride } of BUFFERS.filter(({ pool, zeroed, saved }) => pool === 'bodies' && zeroed && saved)) {
    const words = stride / 4;
    backend.write(name, kept * words, new Uint32Array((slotCount - kept) * words));
  }
}

function statesOf({ positions, rotations, velocities, angularVelocities }: Contents): Columns {
  return {
    position: { values: positions, stride: 3 },
    rotation: { values: rotations, stride: 4 },
    velocity: { values: velocities, stride: 3 },
    angularVelocity: { values: angularVelocities, stride: 3 },
    materials: [],
  };
}

/** Replaces a world's contents with a snapshot's. Everything that can throw runs before anything changes. */
export function restore(where: string, state: HostState, cache: StructureCache, contents: Decoded): void {
  const { backend, bodies, joints, particles, gameplay, stepper } = state;
  const { structure, loads, particles: living, emitters, particleHits } = contents;
  const packing = cache.recall(contents.status.buffer, contents.checksum);
  const resolved = packing?.resolved ?? reading(where, () => resolve(state, structure));
  const { characters = new Uint32Array() } = contents;
  reading(where, () => {
    checkCharacters(characters, structure.bodyIds);
    checkVehicles(resolved.vehicles, contents);
    checkStores(contents, structure.bodies.length);
  });
  const stores = matchStores(gameplay.stores, contents, structure.bodies.length);
  const lists = restoredLists(contents, stores);
  const memory = contents.memory?.release === RELEASE ? contents.memory : undefined;
  const solver: Buffers = memory
    ? { ...memory.buffers, events: restoredEvents(contents, false) }
    : {
        ...restoredVehicles(resolved.vehicles, contents),
        characters: restoredCharacters(characters),
        joints: restoredJoints(contents),
        events: restoredEvents(contents, true),
      };
  const buffers: Record<string, Uint32Array> = { ...solver, loads, particles: living, emitters, particleHits, lists };
  for (const [name, { byteLength }] of Object.entries(buffers))
    backend.reserve(specOf(name).pool, byteLength / specOf(name).stride);
  bodies.geometry.store(resolved.shapes);

  clear(state, memory ? structure.bodies.length : 0);
  stepper.settings = resolved.settings;
  stepper.steps = contents.steps;
  stepper.pendingSteps = contents.pendingSteps;
  const scale = massScaleFor(resolved.settings.mutualGravity);
  const isRescaled = scale.unit !== bodies.scale.unit;
  bodies.load(structure.bodyIds, [...resolved.definitions], resolved.partIds, scale);
  joints.load(structure.jointIds, resolved.joints, isRescaled, memory?.joints);
  state.characters.load(characters);
  state.vehicles.load(structure.vehicleIds ?? NO_IDS, resolved.vehicles);
  if (memory) {
    bodies.history = { ...memory.history };
    buffers.bodies = withCurrentRows(buffers.bodies, bodies);
  } else {
    bodies.writeAll(statesOf(contents));
    restoreFlags(state, contents.status);
  }
  for (const [name, words] of Object.entries(buffers)) backend.write(name, 0, words);
  restoreStores(backend, gameplay.stores, contents, stores);
  const counters = memory ? warmCounters(memory) : coldCounters(contents, buffers);
  backend.run({ ...jobOver(backend, 'loadCounters', counters), resets: UNREAD_COUNTERS });
  stepper.discardInactiveGrid();
  particles.load(contents.particleSets);
  state.queries.invalidate();
  if (packing) cache.setCurrent(state, packing);
  // A read of events that is under way keeps the old map.
  state.touching = new Map(contents.touching);
}
