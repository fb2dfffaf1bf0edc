import { d } from 'typegpu';
import { ActiveBlocks } from './constants.ts';
import { SpatialVector } from './math/spatial.ts';
import { Params, Query } from './params.ts';
import { Body, Frame, Material, Motion, Node, SubstepState, WorldPose } from './schemas.ts';
import { defineStage } from './stage.ts';

export const Core = defineStage({
  buffers: {
    /** Back ends expect these two at bindings 0 and 1. */
    counters: { element: d.atomic(d.u32), zeroed: true },
    params: { element: Params, uniform: true },
    bodies: { element: Body, zeroed: true, saved: true },
    frames: { element: Frame, pool: 'bodies', saved: true },
    materials: { element: Material, pool: 'bodies', saved: true },
    motions: { element: Motion, pool: 'bodies', saved: true },
    /** The force and torque applied for the next step. */
    loads: { element: SpatialVector, pool: 'bodies' },
    substepStates: { element: SubstepState, pool: 'bodies', interleaved: true },
    nodes: { element: Node, pool: 'bodies', zeroed: true, saved: true },
    /** A job's input words from the host, mostly slots, and its output floats. */
    readSlots: { element: d.u32 },
    readings: { element: d.f32 },
    /** The GPU back end's writes pass through this. */
    staging: { element: d.u32 },
  },
  counters: {
    /** Body slots, as of the last time that the grid was reset. */
    bodies: {},
    /** Steps begun, and which pass of the step this is. */
    steps: {},
    pass: {},
    /** The most substeps that an island may have beyond `SUBSTEPS`, and which of those this is: from 1, or else 0. */
    extraSubsteps: {},
    extraSubstep: {},
    /** The most that contacts have asked for, and not yet given up. */
    contactSubsteps: {},
    /** 1 if a body was awake in this pass, or has been edited since. If none was, the next two ranges are empty. */
    anyActive: {},
    activeBodies: {},
    activePairs: {},
    /** 1 if an inactive body has been edited; and that flag's value at the start of this pass. */
    editedInactive: {},
    wakeEdited: {},
    /** Above 0 while parts in inactive blocks may have to move. Each pass starts by taking 1 from it. */
    placeInactive: {},
    /** How many blocks of slots are active. */
    activeBlockCount: {},
    /**
     * 1 in a pass that refills the inactive grid; 1 if that grid is in use; visits to idle blocks since it was filled.
     */
    fillInactiveGrid: {},
    hasInactiveGrid: {},
    idleVisits: {},
    /** A bit for each block that a step must visit, and for each that has had a body awake since the last sleep check. */
    activeBlocks: { words: ActiveBlocks.words },
    recentBlocks: { words: ActiveBlocks.words },
    /** The same for blocks of pair slots. The second set is filled only in a pass that `surveysPairs`. */
    activePairBlocks: { words: ActiveBlocks.words },
    recentPairBlocks: { words: ActiveBlocks.words },
    surveysPairs: {},
  },
  records: { Body, Frame, Material, Params, Query, WorldPose },
});
