import type { Backend } from '../../backends/backend.ts';
import { together, type Eventually } from '../../backends/eventually.ts';
import { Counter } from '../../generated/layout.ts';
import { InputError } from '../../input/error.ts';
import { describe } from '../../input/values.ts';
import { FINEST_EXPONENT, LEVELS } from '../../kernels/collide/broadphase/constants.ts';
import { Trait } from '../../kernels/core/constants.ts';
import { Entry, Header, MAX_KERNELS, StoreKind, TALLIES, Use } from '../../kernels/features/gameplay/constants.ts';
import { ceilLog2 } from '../../math/portable.ts';
import type { KernelDefinition, KernelParams, KernelUse } from '../../options/kernels.ts';
import { run } from '../../pipeline/commands.ts';
import type { UserKernel } from '../../pipeline/gameplay.ts';
import type { Bodies } from '../bodies/bodies.ts';
import type { Characters } from '../characters/characters.ts';
import { wordsOf } from './data.ts';
import { Stores } from './stores.ts';

interface KernelEntry {
  readonly definition: KernelDefinition;
  readonly header: Uint32Array;
  readonly kernel: UserKernel;
  /** Whether the back end has compiled it. */
  isReady: boolean;
  /** Whether every body has been prepared for it. Steps prepare only those of active blocks. */
  hasActors: boolean;
  /** That of the stores when its header was last sent, or -1 if the header has changed. */
  revision: number;
}

/** The finest level of the grid whose cells are as wide as this. */
function levelFor(reach: number): number {
  return Math.min(Math.max(ceilLog2(reach) + 127 - FINEST_EXPONENT, 0), LEVELS - 2);
}

/** Keeps users' kernels, and their stores. */
export class Gameplay {
  readonly stores: Stores;
  private readonly backend: Backend;
  /** By handle, and so in the order added. */
  private readonly added = new Map<number, KernelEntry>();
  private nextHandle = 1;
  /** Whether a contact kernel has been removed since the last step. */
  private mustWake = false;

  constructor(backend: Backend) {
    this.backend = backend;
    this.stores = new Stores(backend);
  }

  add(
    definition: KernelDefinition,
    { group = 0xffffffff, when, params = {}, spawns = 0, reach = 2 }: KernelUse,
  ): Eventually<number> {
    const taken = new Set([...this.added.values()].map(({ kernel }) => kernel.headerIndex));
    if (taken.size === MAX_KERNELS) throw new InputError(`addKernel: a world can have at most ${MAX_KERNELS} kernels`);
    let headerIndex = 0;
    while (taken.has(headerIndex)) headerIndex++;
    const { program, subject, uses, stores } = definition;
    if (subject === 'contact' && when) throw new InputError('addKernel: when cannot be given for a contact kernel');
    const header = new Uint32Array(Header.stride);
    header[Header.group] = group;
    header[Header.spawns] = spawns;
    header[Header.uses] = uses;
    header[Header.entryCount] = stores.length;
    const time = subject === 'contact' ? subject : (when ?? 'before');
    const kernel: UserKernel = { name: program.name, headerIndex, when: time, uses, level: levelFor(reach) };
    const added = { definition, header, kernel, isReady: false, hasActors: false, revision: -1 };
    this.write('addKernel', added, params);
    for (const store of stores) this.stores.storeOf(store);
    const handle = this.nextHandle++;
    this.added.set(handle, added);
    return together([this.backend.define(program)] as const, ([fault]) => {
      added.isReady = !fault;
      if (!fault) return handle;
      this.added.delete(handle);
      throw new InputError(`addKernel: ${definition.name}: ${definition.locate(fault.line)}: ${fault.message}`);
    });
  }

  set(handle: number, params: KernelParams): void {
    this.write('setKernelParams', this.entryOf('setKernelParams', handle), params);
  }

  remove(handle: number): void {
    if (this.entryOf('removeKernel', handle).kernel.when === 'contact') this.mustWake = true;
    this.added.delete(handle);
  }

  /** Reserves buffers, sends headers, and returns the kernels that the next step runs. */
  prepare({ ids, history }: Bodies, characters: Characters, jointSlots: number): UserKernel[] {
    const { backend, stores } = this;
    if (this.added.size === 0 && !history.editsContacts) return [];
    const ready = [...this.added.values()].filter(({ isReady }) => isReady);
    const groupsUsing = (use: number): number =>
      ready.reduce((groups, { kernel, header }) => groups | (kernel.uses & use && header[Header.group]), 0);
    stores.reserve(ids.slotCount);
    backend.reserve('actors', Math.max(ids.slotCount, jointSlots));
    for (const entry of ready) if (entry.revision !== stores.revision) this.send(entry, ids.slotCount);
    characters.enrol(groupsUsing(Use.characters));
    characters.flush();
    history.editsContacts ||= ready.some(({ kernel }) => kernel.when === 'contact');
    history.bouncy ||= groupsUsing(Use.bounces) !== 0;
    if (!history.readsContacts && groupsUsing(Use.contacts) !== 0) {
      history.readsContacts = true;
      history.traits |= Trait.makesEvents;
      // Contacts of sleeping bodies have not been recorded.
      this.mustWake = true;
    }
    if (this.mustWake) backend.run({ uploads: {}, commands: [run('wakeAll', ids.slotCount)] });
    this.mustWake = false;
    return ready.map(({ kernel }) => kernel);
  }

  readTallies(): Eventually<Tallies> {
    const decode = (_: Float32Array, counters: Uint32Array): Tallies => ({
      values: new Int32Array(counters.subarray(Counter.tallies, Counter.tallies + TALLIES)),
      unmetSpawns: counters[Counter.unmetSpawns],
      refused: counters[Counter.refusedActions],
    });
    return this.backend.fetch({ uploads: {}, commands: [] }, { buffer: 'gameplay', elements: 0, decode });
  }

  private entryOf(where: string, handle: number): KernelEntry {
    const added = this.added.get(handle);
    if (!added) throw new InputError(`${where}: handle ${describe(handle)} is stale, or not a kernel of this world`);
    return added;
  }

  private write(where: string, entry: KernelEntry, params: KernelParams): void {
    for (const [{ at }, words] of wordsOf(`${where}: params`, entry.definition, params, 1)) {
      if (words.some((word, part) => word !== entry.header[Header.params + at + part])) entry.revision = -1;
      entry.header.set(words, Header.params + at);
    }
  }

  /** A contact kernel that is new, or has new parameters, wakes its bodies. */
  private send(entry: KernelEntry, slots: number): void {
    const { backend, stores } = this;
    const { definition, header, kernel } = entry;
    definition.stores.forEach((each, index) => {
      const { kind, number, region, width, rows } = stores.storeOf(each);
      const at = Header.entries + index * Entry.words;
      header[at + Entry.kind] = StoreKind[kind];
      header[at + Entry.first] = kind === 'list' ? number : region.first;
      header[at + Entry.width] = width;
      header[at + Entry.length] = rows;
    });
    backend.write('gameplay', kernel.headerIndex * Header.stride, header);
    if (entry.revision === -1 && kernel.when === 'contact')
      backend.run({ uploads: {}, commands: [run('wakeMembers', slots, kernel.headerIndex)] });
    if (!entry.hasActors) backend.run({ uploads: {}, commands: [run('prepareActors', slots, kernel.headerIndex)] });
    entry.hasActors = true;
    entry.revision = stores.revision;
  }
}

/** Totals since the world was made. */
export interface Tallies {
  /** What kernels have added with `addToTally`. */
  values: Int32Array;
  /** Calls to `spawn` that found no disabled body. */
  unmetSpawns: number;
  /** Forces, velocities and spawns that were left out for not being finite. */
  refused: number;
}
