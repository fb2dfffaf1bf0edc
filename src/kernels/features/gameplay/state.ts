import { d } from 'typegpu';
import { ActiveBlocks, ListCounter } from '../../core/constants.ts';
import { defineStage } from '../../core/stage.ts';
import { TALLIES } from './constants.ts';
import { Actor, ContactEdit } from './schemas.ts';

export const Gameplay = defineStage({
  buffers: {
    actors: { element: Actor, zeroed: true },
    gameplay: { element: d.u32, zeroed: true },
    /** The `Appended` records that have not been read. */
    lists: { element: d.u32 },
    contactEdits: { element: ContactEdit },
  },
  counters: {
    /** The totals that `readTallies` gives. Snapshots hold them in this order. */
    tallies: { words: TALLIES, contended: true },
    unmetSpawns: { contended: true },
    refusedActions: { contended: true },
    /** The slots of bodies, characters, vehicles and joints, as a kernel begins. */
    actorCount: {},
    drivenCharacters: {},
    drivenVehicles: {},
    drivenJoints: {},
    /** A bit for each block of slots that has had a body in some kernel's groups, or one that a kernel pushed. */
    memberBlocks: { words: ActiveBlocks.words },
    /** 1 if the kernel in hand must first refill the sorted grid; 1 if it has asked for a spawn. */
    fillSortedGrid: {},
    anySpawn: {},
    /** In words. `appendedEnd` is in `gameplay`. `listRuns` counts the runs of kernels since the lists were empty. */
    lists: { words: ListCounter.words },
    appendedEnd: {},
    listRuns: {},
  },
});
