import { spawnSync } from 'node:child_process';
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

test("backend 'gpu' with no adapter says what to install", () => {
  const source =
    "import { createWorld } from 'scree'; await createWorld({ backend: 'gpu' }).catch(({ message }) => console.log(message));";
  expect(run(source, { VK_DRIVER_FILES: 'none.json' }).stdout).toMatch(
    /no WebGPU adapter.*install the `webgpu` package/,
  );
});

test('publint finds nothing', async () => {
  expect((await publint({ pack: false, level: 'warning' })).messages).toEqual([]);
});
