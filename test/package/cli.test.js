import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { SCENES } from '../../scenes/index.ts';
import { sphere } from '../support/bodies.js';

let folder;
beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), 'scree-'))));
afterEach(() => rmSync(folder, { recursive: true }));

const scree = (...args) =>
  spawnSync(process.execPath, [resolve('dist/cli.js'), ...args], { cwd: folder, encoding: 'utf8' });

test('a run shows progress, then the back end, the speed and the health', () => {
  const { status, stdout, stderr } = scree('run', 'pile', '--bodies', '100', '--steps', '30');
  expect(status).toBe(0);
  expect(stderr).toMatch(/#+\] 30\/30 steps/);
  expect(stdout).toMatch(/Back end: (cpu|gpu).*\nSpeed: +[\d.]+ ms a step\nHealth: +0 escaped, deepest overlap/);
});

test.each(['cpu', 'gpu'])('bench on the %s shows progress, and ends with a table that names the adapter', (backend) => {
  const { status, stdout, stderr } = scree('bench', '--scenes', 'forest', '--bodies', '20', '--backend', backend);
  expect([status, stderr]).toEqual([0, expect.stringMatching(/timing forest of 20\n.*done/)]);
  expect(stdout).toMatch(
    backend === 'cpu' ? /^Scree on the CPU/ : /^Scree on the GPU: \w[^]*Passed: forest of 20 repeats/,
  );
  expect(stdout).toMatch(/\| forest \| [\d.]+ \|/);
  expect(scree('bench', '--scenes', 'nope').stderr).toMatch(/no scene called "nope"/);
});

test.each([...SCENES.keys()])('the built-in scene %s runs, and reports as JSON', (name) => {
  const { stdout } = scree('run', name, '--bodies', '60', '--steps', '20', '--backend', 'cpu', '--json');
  expect(JSON.parse(stdout)).toMatchObject({ scene: name, backend: 'cpu', steps: 20, health: { escaped: 0 } });
});

test.each(['cpu', 'gpu'])('a scene file runs on the %s, and its final state is a scene file', (backend) => {
  const scene = {
    version: 1,
    world: { gravity: [0, 0, 0] },
    bodies: [{ shape: sphere(1), velocity: [3, 0, 0], friction: 0.25 }],
  };
  writeFileSync(join(folder, 'in.json'), JSON.stringify(scene));
  expect(scree('run', 'in.json', '--steps', '60', '--backend', backend, '--out', 'out.json').status).toBe(0);
  expect(scree('run', 'out.json', '--steps', '60', '--backend', 'cpu', '--out', 'out.json').status).toBe(0);
  const [body] = JSON.parse(readFileSync(join(folder, 'out.json'), 'utf8')).bodies;
  expect(body).toMatchObject({ ...scene.bodies[0], position: [expect.closeTo(6, 3), 0, 0] });
  expect(readdirSync(folder)).toEqual(['in.json', 'out.json']);
});

test.each([
  [['run', 'nowhere'], /nowhere is neither a file nor a built-in scene \(pile, gas/],
  [['run', 'pile', '--steps', 'many'], /steps must be a whole number/],
  [['run', 'pile', '--backend', 'tpu'], /backend must be one of/],
  [['run', 'pile', '--fast'], /Unknown option `--fast`/],
  [['run', 'pile', '--out', 'missing/out.json'], /missing/],
  [['run', 'bad.json', '--out', 'out.json'], /bodies\[0\]\.shape\.radius/],
  [['run'], /missing required args/],
  [['walk'], /unknown command walk/],
])('%j fails with one clear line, and writes nothing', (args, message) => {
  writeFileSync(join(folder, 'bad.json'), JSON.stringify({ version: 1, bodies: [{ shape: sphere(-1) }] }));
  const { status, stderr } = scree(...args);
  expect(status).toBe(1);
  expect(stderr).toMatch(message);
  expect(stderr.trim().split('\n').length).toBe(1);
  expect(readdirSync(folder)).toEqual(['bad.json']);
});
