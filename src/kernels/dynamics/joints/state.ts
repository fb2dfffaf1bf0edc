import { d } from 'typegpu';
import { Location } from '../../core/schemas.ts';
import { defineStage } from '../../core/stage.ts';
import { JOINT_KEYS } from './constants.ts';
import { Drive, Joint, JointedBody, JointList, JointReport, JointSpec, Link, Supports } from './schemas.ts';

export const Joints = defineStage({
  buffers: {
    jointSpecs: { element: JointSpec, pool: 'joints' },
    joints: { element: Joint, saved: true },
    /** The `JointKey` of each list's first joint, if any of the list acts in this pass; and those joints, grouped by it. */
    jointKeys: { element: d.u32, pool: 'joints' },
    jointOrder: { element: d.u32, pool: 'joints' },
    jointLists: { element: JointList, pool: 'joints' },
    links: { element: Link, interleaved: true },
    /** A body's is at its slot plus 1. */
    jointedBodies: { element: JointedBody },
    supports: { element: Supports, pool: 'jointedBodies' },
    specUploads: { element: JointSpec },
    jointReports: { element: JointReport },
  },
  counters: {
    /** The slots of joints, or 0 while no body is awake. */
    activeJoints: {},
    /** Where each key's joints start in `jointOrder`, then where the last ends. */
    jointStarts: { words: JOINT_KEYS + 1 },
    /** The groups that batches of longer lists have taken in this pass, and the end of all links. */
    laterGroups: { reset: 0 },
    links: { reset: 0 },
    /** 1 if a joint has broken; the last plan version seen; 1 if pairs must be filtered again in this pass. */
    jointBroke: {},
    planSeen: {},
    refilterPairs: {},
  },
  records: { Drive, Joint, JointReport, JointSpec, Location },
});
