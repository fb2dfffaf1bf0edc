/** The joint commands of each stage of a pass. */
import type { Command, Range } from '../backends/backend.ts';
import { Counter } from '../generated/layout.ts';
import { JOINT_COLOURS, JOINT_KEYS, JointKey } from '../kernels/dynamics/joints/constants.ts';
import { ACTIVE_BODIES, ACTIVE_PAIRS, CONTACTS, run, type KernelName, wholeIf } from './commands.ts';
import { posting } from './events.ts';

export interface JointContents {
  /** The keys of the colours in use. */
  readonly loops: readonly number[];
  readonly couplings: readonly number[];
  /** Linkages count as trees. */
  readonly hasTrees: boolean;
  readonly hasLinkages: boolean;
  readonly hasDrives: boolean;
  readonly canBreak: boolean;
}

/** Each is empty in a world that has never had a joint. */
export type JointStages = Record<
  'start' | 'wake' | 'filter' | 'begin' | 'join' | 'prepare' | 'warm' | 'turn' | 'solve' | 'finish' | 'close' | 'link',
  Command[]
>;

const JOINTS: Range = { to: Counter.activeJoints, pool: 'joints' };

function withKeys(first: number, end: number): Range {
  return { from: Counter.jointStarts + first, to: Counter.jointStarts + end, pool: 'joints', share: 1 / 2 };
}

const LISTS = withKeys(0, JOINT_KEYS);
const TREES = withKeys(JointKey.tree, JOINT_KEYS);

export function jointStages(contents: JointContents | undefined): JointStages {
  const once = (...commands: Command[]): Command[] => (contents ? commands : []);
  const { loops = [], couplings = [], hasTrees, hasLinkages, hasDrives, canBreak } = contents ?? {};
  const colours = (onCouplings: KernelName, onLoops: KernelName, isReversed = 0): Command[] => [
    ...couplings.map((key) => run(onCouplings, withKeys(key, key + 1), isReversed)),
    ...loops.map((key) => run(onLoops, withKeys(key, key + 1), isReversed)),
  ];
  const withTrees = (command: Command): Command[] => (hasTrees ? [command] : []);
  const trees = (kernel: KernelName): Command[] => withTrees(run(kernel, TREES));
  const supports = (kernel: KernelName): Command[] => (hasDrives ? withTrees(run(kernel, ACTIVE_BODIES)) : []);
  // A plain colour that has just been solved would gain nothing from another turn.
  const endsInList = (loops.at(-1) ?? couplings.at(-1) ?? 0) % JOINT_COLOURS === JOINT_COLOURS - 1;
  const back = colours('solveCouplings', 'solveLoopsBack', 1).toReversed().slice(Number(!endsInList));
  return {
    start: once(run('startJoints', 1)),
    wake: once(run('wakeJointed', JOINTS)),
    filter: once(run('filterJointedPairs', wholeIf(Counter.refilterPairs, ACTIVE_PAIRS))),
    begin: once(run('beginJoints', JOINTS)),
    join: once(run('joinByJoints', JOINTS)),
    prepare: once(
      {
        kind: 'group',
        over: JOINTS,
        keys: 'jointKeys',
        order: 'jointOrder',
        buckets: JOINT_KEYS,
        starts: Counter.jointStarts,
      },
      run('placeLinks', LISTS),
      { kind: 'reserve', pool: 'links', counter: Counter.links },
      run('prepareJoints', LISTS),
    ),
    warm: once(
      run('resetJointedBodies', ACTIVE_BODIES),
      ...colours('warmCouplings', 'warmJoints'),
      ...trees('warmJoints'),
      run('beginJointedBodies', ACTIVE_BODIES),
      ...withTrees(run('listSupports', CONTACTS)),
    ),
    turn: once(run('turnJointedBodies', ACTIVE_BODIES)),
    // Trees come last, so that they end exact.
    solve: [
      ...colours('solveCouplings', 'solveLoops'),
      ...back,
      ...supports('eliminateSupports'),
      ...withTrees(run('solveTrees', withKeys(JointKey.tree, JointKey.linkage))),
      ...(hasLinkages ? [run('solveLinkages', withKeys(JointKey.linkage, JOINT_KEYS))] : []),
      ...supports('storeSupports'),
    ],
    finish: once(
      run('finishJoints', LISTS),
      run('finishJointedBodies', ACTIVE_BODIES),
      ...(canBreak ? posting('postBreaks', JOINTS) : []),
    ),
    close: trees('closeTrees'),
    link: once(run('linkJoints', JOINTS)),
  };
}
