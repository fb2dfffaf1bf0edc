// Runs the tests. Those of the package mostly wait on other processes, so they run beside the rest.
import { spawn } from 'node:child_process';
import { once } from 'node:events';

const given = process.argv.slice(2);
const runs = given.length > 0 ? [given] : [['--exclude', 'test/package/**'], ['test/package/']];
const codes = await Promise.all(
  runs.map(async (args) => {
    const child = spawn(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...args], { stdio: 'inherit' });
    return (await once(child, 'exit'))[0];
  }),
);
process.exitCode = Number(codes.some((code) => code !== 0));
