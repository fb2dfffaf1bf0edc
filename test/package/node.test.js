import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { publint } from 'publint';
import { expect, test } from 'vitest';

const run = (source, env) =>
  spawnSync(process.execPath, ['--input-type=module', '-e', source], {
    encoding: 'utf8',
    timeout: 120_000,
    env: { ...process.env, ...env },
  });

test.each(['cpu', 'gpu'])('a forgotten %s world does not keep Node alive', (backend) => {
  const { status, stdout } = run(`
    import { createWorld } from 'scree';
    const world = await createWorld({ backend: '${backend}', threads: 2 });
    const positions = new Float32Array(15000).map((_, at) => at);
    globalThis.kept = world.addBodies({ count: 5000, shape: { type: 'point' }, positions }) && world;
    world.step(5);
    console.log((await world.read()).ids.length);`);
  expect([status, stdout]).toEqual([0, '5000\n']);
});

test("the README's example runs", () => {
  const [, example] = /```js\n([^]*?)```/.exec(readFileSync('README.md', 'utf8'));
  const { status, stdout } = run(example);
  expect(status).toBe(0);
  expect(Number(stdout)).toBeCloseTo(0.5, 2);
});

test('publint finds nothing', async () => {
  expect((await publint({ pack: false, level: 'warning' })).messages).toEqual([]);
});

test("the manual's kernel in WGSL runs from the package, with no build plugin", () => {
  const [, example] = /```js\n([^]*?)```/.exec(readFileSync('docs/kernels.md', 'utf8'));
  const { status, stdout } = run(example);
  expect(status).toBe(0);
  expect(Number(stdout)).toBeCloseTo(3, 1);
});
