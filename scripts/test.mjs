// Runs the tests. Those that need none of a step's GPU pipelines, or make their own, run beside the rest.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants, setPriority } from 'node:os';

const APART = [
  'test/package/',
  'test/compiler/',
  'test/math/',
  ...['collide', 'health', 'large-hulls', 'preparation', 'shape-queries'].map((name) => `test/geometry/${name}.`),
];

/** Cases that take a software GPU driver minutes in all. `--slow` runs them, and any CPU twins always run. */
const SLOW_ON_GPU = [
  'the accuracy table',
  '100,000 bodies',
  'a bouncy pile settles',
  'a stack that is nudged .gpu.*(of 20 cm|barrels|wall|island|whichever|rocking|to sleep)',
  'a chain of 50',
  'a cradle on strings',
  'the scene (compound-pile|hull-pile|barrel-pile|terrain) settles',
  'ragdolls of seed',
  'at one spot has every contact',
  'keeps its height over 20 bounces',
  '2000 cradles',
  'a stack whose floor is (disabled|masked out|moved away)',
  'an impact on a sleeping row',
  'a change of gravity wakes all',
  'a pile of every shape settles',
  'a column of 50 that is dropped',
  'a column of ten cubes stands still, 1000 m',
  'a pyramid of 210 cubes',
  'stands though it is tall',
  'a hinge limited to 0',
  'drones flock',
  'a pendulum on a (distance|ball) joint',
  'random calls keep the invariants',
  'queries between steps change nothing',
  'with and without the inactive grid',
  'rolls back again and again',
  'a rope is slack until',
  'a joint breaks past its force',
  'steps that are queued on the GPU fail',
  'a table of 4,096 entries',
  'a forgotten gpu world',
  'a scene file runs on the gpu',
  'a body is picked, edited',
  'three draws a gpu world with Web(GL|GPU .core)',
  'a page runs on WebGPU',
  'bench on the gpu',
  'a chain of 2,000 statements',
  'put against it wakes|that nears it wakes|a new joint wakes',
  'so do a pendulum at the top|a slow flywheel',
  'a bridge that is built taut|joined bodies that tumble',
  '40 cradles of 50|a bouncy ball comes to rest',
  'none leaks from a closed mesh that is still',
  'shares a WebGPU renderer',
  'its page webgpu',
  'drives a character',
  'a driven ragdoll follows|go on alike from a scene file|may be meshes, which carry bodies',
  'is cast through a fine mesh',
  'every kind of shape is hit where a ray',
  'rolling resistance stops a ball|an egg stood on end|a box holds on a slope just below',
  'a motor gives no more than its greatest torque',
  'floats a crate|depth in a tilted plane',
  'a long thin rod spun fast|stops swaying within three seconds|follow the parabola at 30 Hz',
  ...[
    'collide',
    'shape queries',
    'large kernels',
    'mutual gravity',
    'resting contact',
    'a hard scene',
    'over flush seams',
    'hard landings',
    'joints that spin',
    'joints in any graph',
    'a linkage',
    'gears and pulleys',
    'a ball joint’s drive and cone',
    'a rollback',
    'setHeights',
    'characters in the step',
    'a character',
    'a ferry with cars and people',
    'meshes',
    'capsules, cylinders, hulls and compounds',
  ].map((suite) => `${suite} .gpu`),
];
/** It installs and builds the whole project again. */
const SLOW_ANYWHERE = 'from a git URL';
/** A title that only names TypeGPU's `tgpu` is no GPU case. */
const SLOW = `((?=.*((?<!t)gpu|GPU)).*(${SLOW_ON_GPU.join('|')})|.*${SLOW_ANYWHERE})`;

function runsFor(given) {
  if (given[0] === '--slow') return [['-t', `^${SLOW}`]];
  if (given.length > 0) return [given];
  console.log(
    `Skipped, and run by \`npm run test:long\`: ${SLOW_ANYWHERE}; and on the GPU, ${SLOW_ON_GPU.join('; ')}.`,
  );
  return [APART.flatMap((start) => ['--exclude', `${start}**`]), APART].map((files) => [
    ...files,
    '-t',
    `^(?!${SLOW})`,
  ]);
}

// Before the runs start, as two that each installed the browser would meet at the package manager's lock.
execFileSync(process.execPath, ['scripts/run.mjs', 'scripts/install-browser.ts'], { stdio: 'inherit' });

const codes = await Promise.all(
  runsFor(process.argv.slice(2)).map(async (args, at) => {
    const child = spawn(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...args], { stdio: 'inherit' });
    // The first run is the longer, and mostly on one core, so the second takes what that leaves.
    if (at > 0) setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
    return (await once(child, 'exit'))[0];
  }),
);
process.exitCode = Number(codes.some((code) => code !== 0));
