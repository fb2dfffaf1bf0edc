import { spawn } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { build } from 'rolldown';
import typegpu from 'unplugin-typegpu/rolldown';
import { preview } from 'vite';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../../scripts/browser.ts';
import { ISOLATION } from '../../scripts/isolation.ts';
import { makeApp } from '../support/app.js';
import { watchedPage } from '../support/pages.js';

const LANDED = '2 threads, 0.75 m';
const REACT = ['react', 'react-dom', '@react-three/fiber', '@vitejs/plugin-react'];
const SIMULATION = readFileSync('test/support/app-simulation.js', 'utf8');
const pageFor = (script, head = '') =>
  `<!doctype html><link rel="icon" href="data:,">${head}<script type="module" src="${script}"></script>`;

/** Each page of the manual that has code, as one program. */
const MANUAL = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
]
  .map((file) => [
    file.replace(/^docs\/|\.md$/g, ''),
    Array.from(readFileSync(file, 'utf8').matchAll(/^```[jt]s\n([^]*?)^```/gm), ([, code]) => code).join('\n'),
  ])
  .filter(([, code]) => code);

let source;
let app;
let browser;

beforeAll(async () => {
  app = makeApp();
  // Packing builds, so it is done in a copy, which other tests are not reading.
  source = makeApp();
  cpSync('.', source.folder, {
    recursive: true,
    filter: (path) => !/(^|[\\/])(node_modules|dist|generated|\.git)$/.test(path),
  });
  for (const args of [
    ['init'],
    ['add', '-A'],
    ['-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-m', 'test'],
  ])
    source.run('git', ...args);
  symlinkSync(resolve('node_modules'), join(source.folder, 'node_modules'));
  const tarball = app.run('npm', 'pack', source.folder, '--silent').trim().split('\n').at(-1);
  app.install(
    `./${tarball}`,
    'three',
    '@types/three',
    'vite',
    'webpack@5',
    'webpack-cli@6',
    'typescript@5.9',
    ...REACT,
  );
  app.write({
    'src/simulation.js': SIMULATION,
    'src/worker.js': "import { simulate } from './simulation.js'; simulate().then((result) => postMessage(result));",
    'src/index.js': `import { simulate } from './simulation.js';
      window.results = simulate().then((result) => new Promise((resolve) => {
        new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }).onmessage = ({ data }) => resolve([result, data]);
      }));`,
    'index.html': pageFor('/src/index.js'),
    ...Object.fromEntries(MANUAL.map(([name, code]) => [`manual/${name}.ts`, code])),
  });
  browser = await launchBrowser();
});

afterAll(async () => {
  await browser?.close();
  for (const each of [app, source]) each?.remove();
});

function expectToRun({ run, write }) {
  write({ 'simulation.js': `${SIMULATION}\nconsole.log(await simulate());` });
  expect(run('node', 'simulation.js')).toBe(`${LANDED}\n`);
  expect(run('npx', 'scree', 'run', 'pile', '--bodies', '100')).toMatch(/Health: +0 escaped/);
}

/** Serves files as they are, with the two headers that threads need. */
async function serve(outDir) {
  const server = await preview({
    configFile: false,
    logLevel: 'error',
    root: app.folder,
    build: { outDir },
    preview: { host: '127.0.0.1', port: 0, headers: ISOLATION },
  });
  onTestFinished(() => server.close());
  return server.resolvedUrls.local[0];
}

/** Starts Vite's development server, and gives its address. */
async function develop(...flags) {
  const vite = spawn('node', ['node_modules/vite/bin/vite.js', ...flags, '--host', '127.0.0.1'], {
    cwd: app.folder,
    env: app.env,
  });
  onTestFinished(() => void vite.kill());
  let said = '';
  vite.stdout.on('data', (text) => (said += stripVTControlCharacters(String(text))));
  await expect.poll(() => said, { timeout: 60_000 }).toMatch(/http:\S+\//);
  return /http:\S+\//.exec(said)[0];
}

async function visit(address) {
  const { page, complaints } = await watchedPage(browser, { viewport: { width: 200, height: 150 } });
  onTestFinished(() => page.close());
  await page.goto(address);
  return { page, complaints };
}

async function expectToLand(address, results = [LANDED, LANDED]) {
  const { page, complaints } = await visit(address);
  await page.waitForFunction(() => Boolean(window.results));
  expect([await page.evaluate(() => window.results), complaints]).toEqual([results, []]);
  // A thread whose source a bundler had broken would be gone by now.
  expect(page.workers().filter((worker) => worker.url().startsWith('blob:')).length).toBeGreaterThan(0);
}

test('from a tarball, the library and the command run', () => expectToRun(app));

test('from a git URL, the library and the command run', () => {
  const user = makeApp();
  onTestFinished(user.remove);
  user.install(`git+file://${source.folder}`);
  expectToRun(user);
});

describe('with threads, in a page and inside a worker', () => {
  test('it runs under Vite in development', async () => {
    app.write({ 'headers.js': `export default ${JSON.stringify({ server: { headers: ISOLATION } })};` });
    await expectToLand(await develop('-c', 'headers.js'));
  });

  test('it runs from a production build by Vite', async () => {
    app.run('npx', 'vite', 'build', '--outDir', 'by-vite');
    await expectToLand(await serve('by-vite'));
  });

  test('it runs from a production build by webpack', async () => {
    expect(
      app.run('npx', 'webpack', '--mode', 'production', '--no-performance', '--output-path', 'by-webpack'),
    ).toMatch(/compiled successfully/);
    app.write({ 'by-webpack/index.html': pageFor('main.js').replace(' type="module"', '') });
    await expectToLand(await serve('by-webpack'));
  });
});

test('it runs with threads from a plain module script', async () => {
  const imports = { scree: '/node_modules/scree/dist/index.js' };
  app.write({
    'plain.js': "import { simulate } from './src/simulation.js'; window.results = simulate();",
    'plain.html': pageFor('plain.js', `<script type="importmap">${JSON.stringify({ imports })}</script>`),
  });
  await expectToLand(`${await serve('.')}plain.html`, LANDED);
});

describe('a React app', () => {
  const GAME = readFileSync('test/support/react-game.jsx', 'utf8');
  const faultsIn = (complaints) =>
    complaints.filter((text) => !/DevTools|THREE\.Clock|PCFSoftShadowMap|GPU stall/.test(text));

  async function play(query) {
    app.write({
      'react/vite.config.js': "import react from '@vitejs/plugin-react'; export default { plugins: [react()] };",
      'react/index.html': pageFor('/main.jsx'),
      'react/main.jsx': readFileSync('test/support/react-main.jsx', 'utf8'),
      'react/react-game.jsx': GAME,
      'react/react-catalogue.jsx': readFileSync('test/support/react-catalogue.jsx', 'utf8'),
    });
    return visit((await develop('react')) + query);
  }

  test('runs in strict mode, and leaks nothing through pausing, hot reloading and unmounting', async () => {
    const { page, complaints } = await play('');
    const counts = () => page.evaluate(() => [game.world.bodyCount, game.world.readJoints().ids.length]);
    await page.waitForFunction(() => game.events.includes('ball sleeps'));
    expect(await page.evaluate(() => game.events)).toEqual([
      'gate senses ball',
      'gate loses ball',
      'ball hits floor',
      'ball sleeps',
    ]);
    expect(await page.evaluate(() => game.measure())).toEqual({
      backend: 'cpu',
      ball: [0.5, 0.5].map((height) => expect.closeTo(height, 2)),
      mass: expect.closeTo(Math.PI / 6, 1),
      rope: expect.closeTo(2, 2),
      crate: expect.closeTo(0.25, 2),
      lastInstance: expect.closeTo(0.1, 2),
    });
    expect(await counts()).toEqual([56, 1]);

    await page.evaluate(() => game.render({ count: 60 }));
    await page.waitForFunction(() => Math.abs(game.measure().lastInstance - 0.1) < 0.005);

    await page.evaluate(() => game.render({ paused: true, debug: true }));
    const steps = await page.evaluate(
      () => (game.ball.current.applyImpulse({ x: 0, y: 3, z: 0 }), game.world.stepCount),
    );
    app.write({ 'react/react-game.jsx': GAME.replace('INSTANCES = 50', 'INSTANCES = 20') });
    await expect.poll(counts, { timeout: 60_000 }).toEqual([26, 1]);
    expect(await page.evaluate(() => game.world.stepCount)).toBeLessThanOrEqual(steps);

    await page.evaluate(() => game.render({ isEmpty: true }));
    expect(await counts()).toEqual([0, 0]);
    await page.evaluate(() => game.render({ hasPhysics: false }));
    await page.waitForFunction(() => [...game.worlds].every(game.isDisposed));
    expect(faultsIn(complaints)).toEqual([]);
  });

  test('has every collider and joint hook, with Rapier’s arguments', async () => {
    const { page, complaints } = await play('');
    await page.waitForFunction(() => window.game?.world);
    await page.evaluate(() => game.render({ isEmpty: true, isCatalogue: true, paused: true }));
    await page.waitForFunction(() => game.world.readJoints().ids.length === 5);
    const heights = await page.evaluate(() => {
      game.world.step(600);
      return Object.entries(game.bodies).map(([name, { current }]) => [
        name,
        game.world.read([current.id]).positions[1],
      ]);
    });
    const lying = { roundCuboid: 0.25, capsule: 0.15, cylinder: 0.1, cone: 0.35, hull: 0.15, trimesh: 0.3, mesh: 0.4 };
    const hanging = { fixed: 5, spherical: 4, revolute: 5 - Math.sin(0.5), prismatic: 4.3, spring: 3.9 };
    expect(Object.fromEntries(heights)).toEqual(
      Object.fromEntries(
        Object.entries({ ...lying, onHeightfield: 2.25, ...hanging }).map(([name, y]) => [name, expect.closeTo(y, 2)]),
      ),
    );
    expect(faultsIn(complaints)).toEqual([]);
  });

  test('shares a WebGPU renderer’s device, and draws its instances from there', async () => {
    const { page, complaints } = await play('?gpu');
    await page.waitForFunction(() => game.world && !game.isDisposed(game.world) && game.world.stepCount > 20);
    expect(await page.evaluate(() => game.world.backend)).toBe('gpu');
    expect(await page.evaluate(() => [...game.worlds].filter((world) => !game.isDisposed(world)).length)).toBe(1);
    const matrices = await page.evaluate(() => game.matrices.current.instanceMatrix.version);
    await page.waitForFunction(() => game.instancesAreDrawnLow());
    expect(await page.evaluate(() => game.matrices.current.instanceMatrix.version)).toBe(matrices);

    await page.evaluate(() => game.render({ count: 100_000, paused: true }));
    const drawn = () => game.three.scene.children.map(({ geometry }) => geometry?.instanceCount).filter(Boolean);
    await expect.poll(() => page.evaluate(drawn), { timeout: 60_000 }).toEqual([100_000]);
    expect(await page.evaluate(() => [game.world.bodyCount, game.matrices.current.count])).toEqual([100_001, 0]);
    expect(faultsIn(complaints)).toEqual([]);
  });

  test('is the manual’s, built for production', async () => {
    const [, code] = /^```jsx\n([^]*?)^```/m.exec(readFileSync('docs/react.md', 'utf8'));
    app.write({ 'stock/main.jsx': code, 'stock/index.html': pageFor('./main.jsx') });
    app.run('npx', 'vite', 'build', 'stock');
    const { page, complaints } = await visit(await serve('stock/dist'));
    await page.waitForFunction(() => document.title === 'Landed');
    expect(faultsIn(complaints)).toEqual([]);
  });
});

describe('the manual', () => {
  test.each(['bundler', 'nodenext'])(
    'and the package’s types check under stock TypeScript, with %s resolution',
    (moduleResolution) => {
      const module = moduleResolution === 'bundler' ? 'esnext' : 'nodenext';
      // Other packages' declarations are not ours to mend.
      const compilerOptions = {
        strict: true,
        noEmit: true,
        target: 'es2023',
        module,
        moduleResolution,
        types: [],
        skipLibCheck: true,
      };
      app.write({ 'tsconfig.json': JSON.stringify({ compilerOptions, include: ['manual'] }) });
      expect(app.run('npx', 'tsc')).toBe('');
      app.write({
        'tsconfig.json': JSON.stringify({
          compilerOptions: { ...compilerOptions, skipLibCheck: false },
          files: ['manual/README.ts'],
        }),
      });
      expect(app.run('npx', 'tsc')).toBe('');
    },
  );

  test.each(MANUAL.filter(([name]) => name !== 'three'))(
    'runs its page %s, and prints what it says',
    async (name, code) => {
      if (name === 'webgpu') symlinkSync(resolve('node_modules/webgpu'), join(app.folder, 'node_modules/webgpu'));
      const file = join(app.folder, 'manual', `${name}.mjs`);
      await build({ input: file.replace(/mjs$/, 'ts'), external: /^[\w@]/, plugins: [typegpu()], output: { file } });
      const said = Array.from(code.matchAll(/console\.log\(.*\/\/ (\S+)/g), ([, value]) =>
        expect.closeTo(Number(value), 1),
      );
      expect(said.length).toBeGreaterThan(0);
      expect(app.run('node', file).trim().split('\n').map(Number)).toEqual(said);
    },
  );

  test('runs its page on three.js', async () => {
    app.write({ 'manual/index.html': pageFor('./three.ts') });
    app.run('npx', 'vite', 'build', 'manual');
    const { page, complaints } = await visit(await serve('manual/dist'));
    await page.waitForSelector('canvas');
    await page.evaluate(async () => {
      for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
    });
    expect(complaints).toEqual([]);
  });
});
