import { Body, Event, Joint, ParticleHit, RELEASE } from '../../generated/layout.ts';
import { Counter, COUNTERS, Data, EventKind, Flag, Journal, NONE, Trait } from '../../kernels/constants.ts';
import { PAIRS, run } from '../../step/commands.ts';
import { fitTouches } from '../../step/events.ts';
import type { Bodies } from '../bodies.ts';
import { endsOf } from '../joints/spec.ts';
import { Particles } from '../particles/particles.ts';
import type { Parts } from '../parts.ts';
import { QueryContext } from '../queries/context.ts';
import { SavedJoint, Status, type Contents, type Memory } from './format.ts';
import { specOf } from './save.ts';
import { hasStructure, rebuild } from './structure.ts';
import { jobOver } from '../slot-job.ts';

type Buffers = Readonly<Record<string, Uint32Array>>;

function fullJoints(saved: Uint32Array): Uint32Array {
  const joints = new Uint32Array((saved.length / SavedJoint.words) * Joint.words);
  for (let from = 0, to = 0; from < saved.length; from += SavedJoint.words, to += Joint.words) {
    joints.set(saved.subarray(from, from + SavedJoint.angle), to + Joint.poseA);
    joints[to + Joint.angle] = saved[from + SavedJoint.angle];
    joints[to + Joint.broken] = saved[from + SavedJoint.broken];
  }
  return joints;
}

/** With no memory, every touch begins again in the next step. An end for each old one cancels that, or is true. */
function eventsEndingAll({ events, touches, steps }: Contents): Uint32Array {
  const all = new Uint32Array(events.length + (touches.length / 2) * Event.words);
  all.set(events);
  for (let pair = 0, at = events.length; pair < touches.length; pair += 2, at += Event.words) {
    all[at + Event.kind] = EventKind.end;
    all[at + Event.a] = touches[pair];
    all[at + Event.b] = touches[pair + 1];
    all[at + Event.moment] = 2 * (steps + 1);
  }
  return all;
}

function coldCounters({ steps, tallies }: Contents, { events, particleHits }: Buffers): Uint32Array {
  const counters = new Uint32Array(COUNTERS);
  counters[Counter.steps] = steps;
  counters.set(tallies, Counter.tallies);
  for (const part of [Journal.needed, Journal.written]) {
    counters[Counter.events + part] = events.length / Event.words;
    counters[Counter.particleHits + part] = particleHits.length / ParticleHit.words;
  }
  return counters;
}

/** The last step's contacts are not kept, and the joints' plan is looked at afresh. */
function warmCounters({ counters }: Memory): Uint32Array {
  return counters.with(Counter.contacts, 0).with(Counter.planSeen, 0);
}

/** The bodies' records, pointing to where their hulls and meshes lie now. */
function withPresentRows(records: Uint32Array, bodies: Bodies): Uint32Array {
  let words = records;
  bodies.visitRows((slot, row) => {
    if (words[slot * Body.words + Body.data] === row) return;
    if (words === records) words = records.slice();
    words[slot * Body.words + Body.data] = row;
  });
  return words;
}

function markBodies({ backend, joints }: Parts, status: Uint8Array): void {
  const flags = Uint32Array.from(
    status,
    (bits) =>
      (bits & Status.disabled && Flag.disabled) |
      (bits & Status.aimed && Flag.aimed) |
      (bits & Status.arrived && Flag.arrived),
  );
  for (const options of joints.options)
    for (const slot of options ? endsOf(options) : []) if (slot !== NONE) flags[slot] |= Flag.jointed;
  backend.run(jobOver(backend, 'markBodies', flags));
}

function forgetPairs({ backend, bodies }: Parts): void {
  const touches = bodies.history.traits & Trait.watched ? [fitTouches, run('forgetTouches', PAIRS)] : [];
  backend.run({ uploads: {}, commands: [run('forgetPairs', PAIRS), ...touches] });
}

function forgetAll(parts: Parts): void {
  forgetPairs(parts);
  // The CPU stores some buffers in blocks of several elements, which never reach past the pool's room.
  const slots = Math.ceil(parts.bodies.ids.slotCount / 64) * 64;
  for (const name of ['bodies', 'proxies', 'nodes', 'rests', 'kicks'])
    parts.backend.write(name, 0, new Uint32Array((slots * specOf(name).stride) / 4));
}

/** The parts of a world that has a snapshot's contents in place of its own. If this throws, the old ones still hold. */
export function restored(where: string, old: Parts, contents: Contents): Parts {
  const { backend } = old;
  const { loads, particles: living, emitters, particleHits } = contents;
  const memory = contents.memory?.release === RELEASE ? contents.memory : undefined;
  const solver: Buffers = memory
    ? { ...memory.buffers, events: contents.events }
    : { joints: fullJoints(contents.joints), events: eventsEndingAll(contents) };
  const buffers: Record<string, Uint32Array> = { ...solver, loads, particles: living, emitters, particleHits };
  for (const [name, { byteLength }] of Object.entries(buffers))
    backend.reserve(specOf(name).pool, byteLength / specOf(name).stride);
  if (contents.data.length > 0) old.gameplay.reserveData(contents.data.length / Data.stride);

  const isKept = memory !== undefined && hasStructure(old, contents.structure);
  if (isKept) forgetPairs(old);
  const parts = isKept ? old : rebuild(where, old, contents, () => forgetAll(old));
  const { bodies, stepper } = parts;
  if (memory) {
    bodies.history = { ...memory.history };
    buffers.bodies = withPresentRows(buffers.bodies, bodies);
  } else {
    markBodies(parts, contents.status);
  }
  for (const [name, words] of Object.entries(buffers)) backend.write(name, 0, words);
  // Ids are given out again after a rollback, so data that is left beyond the snapshot's would be inherited.
  const data = new Uint32Array(old.gameplay.dataSlots * Data.stride);
  data.set(contents.data);
  backend.write('gameplay', Data.first, data);
  backend.run(jobOver(backend, 'loadCounters', memory ? warmCounters(memory) : coldCounters(contents, buffers)));
  stepper.forgetStillGrid();
  stepper.steps = contents.steps;
  stepper.owed = contents.owed;
  const particles = new Particles(backend, stepper.settings.timeStep, () => stepper.steps);
  particles.load(contents.swarms);
  return {
    ...parts,
    particles,
    queries: new QueryContext(backend, bodies, stepper),
    touching: new Map(contents.touching),
  };
}
