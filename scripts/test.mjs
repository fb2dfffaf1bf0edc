// Runs the tests. Those that need none of a step's GPU pipelines, or make their own, run beside the rest.
import { spawn } from 'node:child_process';
import { once } from 'node:events';

const APART = [
  'test/package/',
  'test/compiler/',
  'test/math/',
  ...['collide', 'health', 'large-hulls', 'preparation', 'shape-queries'].map((name) => `test/geometry/${name}.`),
];

/** Cases that take a software GPU driver minutes in all. `--slow` runs them, and their CPU twins always run. */
const SLOW_ON_GPU = [
  'the accuracy table',
  '100,000 bodies',
  'a bouncy pile settles',
  'a chain of 50',
  'a cradle on strings',
  "Plummer's sphere of 100,000",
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
  'an eccentric orbit about a static planet',
  'a hinge limited to 0',
  'drones flock',
];
const SLOW = String.raw`(?=.*\('?gpu'?\)).*(${SLOW_ON_GPU.join('|')})`;

function runsFor(given) {
  if (given[0] === '--slow') return [['-t', `^${SLOW}`]];
  if (given.length > 0) return [given];
  console.log(`These are skipped on the GPU, and run by \`npm run test:long\`: ${SLOW_ON_GPU.join('; ')}.`);
  return [[...APART.flatMap((start) => ['--exclude', `${start}**`]), '-t', `^(?!${SLOW})`], APART];
}

const codes = await Promise.all(
  runsFor(process.argv.slice(2)).map(async (args) => {
    const child = spawn(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...args], { stdio: 'inherit' });
    return (await once(child, 'exit'))[0];
  }),
);
process.exitCode = Number(codes.some((code) => code !== 0));
