import type { Backend, Job } from '../../backends/backend.ts';
import { Params } from '../../generated/layout.ts';
import { copyOf } from '../../input/values.ts';
import { ActiveBlocks, SUBSTEPS, Trait } from '../../kernels/core/constants.ts';
import { SLEEP_CHECK_PERIOD } from '../../kernels/core/tolerances.ts';
import { FEW_COLLIDERS } from '../../kernels/features/particles/constants.ts';
import { length, tripleAt, ZERO } from '../../math/algebra.ts';
import { Use } from '../../kernels/features/gameplay/constants.ts';
import { run } from '../../pipeline/commands.ts';
import { levelsFor } from '../../pipeline/gravity.ts';
import { allColliderCommands, type ParticleContents } from '../../pipeline/particles.ts';
import { withoutSleepCheck } from '../../pipeline/sleep.ts';
import { passesFor, stepCommands, type Contents } from '../../pipeline/step.ts';
import type { Bodies } from '../bodies/bodies.ts';
import type { Characters } from '../characters/characters.ts';
import { massScaleFor } from '../core/masses.ts';
import { Records } from '../core/records.ts';
import { DEFAULT_TOLERANCE, type FullSettings } from '../core/settings.ts';
import type { Gameplay } from '../gameplay/gameplay.ts';
import type { Joints } from '../joints/joints.ts';
import type { Particles } from '../particles/particles.ts';
import type { Vehicles } from '../vehicles/vehicles.ts';

export interface StepInputs {
  readonly bodies: Bodies;
  readonly joints: Joints;
  readonly particles: Particles;
  readonly characters: Characters;
  readonly vehicles: Vehicles;
  readonly gameplay: Gameplay;
}

/** Most steps have no sleep check, and a GPU need not encode its stages in those. */
export interface StepJobs {
  readonly whole: Job;
  readonly usual: Job;
}

/** Deep equality of plain data. It runs in every step, where comparing JSON would take much of a small world's time. */
function isSame(old: unknown, now: unknown): boolean {
  if (typeof old !== 'object' || typeof now !== 'object') return old === now;
  const [first, second] = [old, now] as Record<string, unknown>[];
  for (const name in second) if (!isSame(first[name], second[name])) return false;
  return first.length === second.length;
}

/** A rollback goes back and forth between a few jobs, and each takes a millisecond to make. */
const RECENT_JOBS = 4;
const MIN_CELLS = 64;
const PARTICLES_PER_INVOCATION = 16;

/** Keeps the jobs that make one step up to date with what the world holds. */
export class Stepper {
  /** How many steps have been requested. */
  steps = 0;
  /** The accumulator of `advance`: time not yet simulated, in steps. */
  pendingSteps = 0;
  private readonly params = new Records(Params.words);
  private readonly backend: Backend;
  private fixed!: Pick<Contents, 'passes' | 'sleeps'>;
  private attracts = false;
  /** Whether the last step had particles, and so kept their colliders up to date. */
  private hasColliders = false;
  private current!: FullSettings;
  private recent: { jobs: StepJobs; contents: Contents }[] = [];

  constructor(backend: Backend, settings: FullSettings) {
    this.backend = backend;
    this.settings = settings;
    this.params.words[Params.clusterLanes] = backend.concurrency;
  }

  get settings(): FullSettings {
    return this.current;
  }

  set settings(settings: FullSettings) {
    const { gravity, timeStep, sleep, bounds, mutualGravity } = (this.current = settings);
    const { params } = this;
    const passes = passesFor(timeStep, length(tripleAt(gravity)) > 0);
    this.attracts = (mutualGravity?.constant ?? 0) > 0;
    // Mutual gravity disables sleep: a distant body can change the force on a sleeping one without waking it.
    this.fixed = { passes, sleeps: sleep && !this.attracts };
    params.setVector(Params.gravity, gravity);
    params.floats[Params.timeStep] = timeStep / passes;
    params.floats[Params.wholeStep] = timeStep;
    params.floats[Params.substep] = timeStep / passes / SUBSTEPS;
    params.words[Params.sleepCheckPeriod] = Math.ceil(SLEEP_CHECK_PERIOD / timeStep);
    params.floats[Params.massUnit] = massScaleFor(mutualGravity).unit;
    params.words[Params.attracts] = Number(this.attracts);
    params.floats[Params.softening] = mutualGravity?.softening ?? 0;
    params.floats[Params.openingScale] = Math.sqrt(DEFAULT_TOLERANCE / (mutualGravity?.tolerance ?? 1));
    params.words[Params.bounded] = Number(bounds !== undefined);
    params.setVector(Params.boundsMin, bounds?.min ?? ZERO);
    params.setVector(Params.boundsMax, bounds?.max ?? ZERO);
  }

  paramsFor({ ids }: Bodies): Records {
    const { params } = this;
    const cellCount = Math.max(2 << (32 - Math.clz32(ids.slotCount)), MIN_CELLS);
    if (cellCount !== params.words[Params.cellCount]) {
      this.reserveGrids(2, cellCount, cellCount / 2);
      this.discardInactiveGrid();
    }
    params.words[Params.bodyCount] = ids.slotCount;
    params.words[Params.cellCount] = cellCount;
    return params;
  }

  /** Makes room for so many of the `Grids`, with so many entries in the last. */
  private reserveGrids(grids: number, cellCount: number, entries: number): void {
    const starts = cellCount + 1;
    this.backend.reserve('cells', grids * starts);
    this.backend.reserve('entries', (((grids - 1) * starts) >>> 1) + entries);
  }

  /** Call when the grid's size changes, or the bodies' records are overwritten. */
  discardInactiveGrid(): void {
    this.backend.run({ uploads: {}, commands: [run('discardInactiveGrid', ActiveBlocks.words)] });
  }

  /** Counts one more step, and gives its job. */
  advance({ whole, usual }: StepJobs): Job {
    return (++this.steps >>> 0) % this.params.words[Params.sleepCheckPeriod] === 0 ? whole : usual;
  }

  /** The jobs for the next steps, which serve until the world is edited. */
  jobsFor({ bodies, joints, particles, characters, vehicles, gameplay }: StepInputs): StepJobs {
    const params = this.paramsFor(bodies);
    bodies.parts.trees.send();
    const { passes, sleeps } = this.fixed;
    const contents: Contents = {
      passes,
      sleeps,
      gameplay: gameplay.prepare(bodies, characters, joints.ids.slotCount),
      editsContacts: bodies.history.editsContacts,
      kinds: bodies.history.kinds,
      joints: joints.prepare(),
      traits: bodies.history.traits,
      bouncy: bodies.history.bouncy,
      hasCharacters: characters.count > 0,
      hasVehicles: vehicles.ids.liveCount > 0,
      attraction: this.attractionAmong(bodies.ids.slotCount),
      particles: this.particleContents(bodies, particles),
    };
    if (contents.hasCharacters || contents.hasVehicles) this.backend.reserve('pushes', bodies.ids.slotCount);
    if (contents.traits & Trait.fluid) this.backend.reserve('floating', bodies.ids.slotCount);
    if (contents.gameplay.some(({ uses }) => uses & Use.neighbours))
      this.reserveGrids(3, params.words[Params.cellCount], bodies.ids.slotCount);
    params.words[Params.characterCount] = characters.count;
    params.words[Params.vehicleCount] = vehicles.ids.slotCount;
    params.words[Params.wheelCount] = vehicles.regions.end;
    params.words[Params.readsContacts] = Number(bodies.history.readsContacts);
    params.words[Params.planVersion] = joints.pairs.version;
    params.words[Params.jointCount] = joints.ids.slotCount;
    params.words[Params.jointBucketMask] = joints.pairs.mask;
    const known = this.recent.find((each) => isSame(each.contents, contents));
    if (known) return known.jobs;
    const whole = { uploads: { params: params.bytes() }, commands: stepCommands(contents) };
    const jobs = { whole, usual: { ...whole, commands: withoutSleepCheck(whole.commands) } };
    this.recent = [{ jobs, contents: copyOf(contents) }, ...this.recent.slice(0, RECENT_JOBS - 1)];
    return jobs;
  }

  /** Which particle stages the step needs. Also reserves their buffers and sets their parameters. */
  private particleContents(
    bodies: Bodies,
    { particleSets, regions, emitterSlots }: Particles,
  ): ParticleContents | undefined {
    const { hasColliders } = this;
    this.hasColliders = particleSets.size > 0;
    if (!this.hasColliders) return undefined;
    const { backend, params } = this;
    let fastest = 0;
    let reportsHits = false;
    for (const particleSet of particleSets.values()) {
      fastest = Math.max(fastest, particleSet.emitter?.options.rate ?? 0);
      reportsHits ||= particleSet.reportHits;
    }
    bodies.geometry.addCells();
    backend.reserve('colliders', bodies.ids.slotCount);
    if (!hasColliders) backend.run({ uploads: {}, commands: allColliderCommands(bodies.ids.slotCount) });
    if (this.attracts) backend.reserve('particlePulls', regions.end);
    params.words[Params.particleCount] = regions.end;
    params.words[Params.emitterCount] = emitterSlots.end;
    params.words[Params.emitterLanes] = Math.ceil(
      (fastest * params.floats[Params.timeStep]) / PARTICLES_PER_INVOCATION,
    );
    return { emits: emitterSlots.end > 0, reportsHits, hasFewColliders: bodies.ids.slotCount <= FEW_COLLIDERS };
  }

  /** The gravity tree's levels: 0 for direct summation, and `undefined` for no mutual gravity. Reserves its buffers. */
  private attractionAmong(slots: number): number | undefined {
    if (!this.attracts) return undefined;
    const levels = levelsFor(slots);
    this.backend.reserve('attractors', slots);
    if (levels === 0) return 0;
    this.backend.reserve('clusters', 2 * slots);
    this.backend.reserve('blocks', Math.ceil(slots / 12) + 5 * levels);
    this.backend.reserve('interactionLists', Math.ceil(slots / 48) + 5 * levels);
    return levels;
  }
}
