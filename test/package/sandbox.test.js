import { readFileSync } from 'node:fs';
import { BoxGeometry, Mesh, TorusGeometry } from 'three';
import { OBJExporter } from 'three/addons/exporters/OBJExporter.js';
import { STLExporter } from 'three/addons/exporters/STLExporter.js';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { GALLERY } from '../../sandbox/gallery.ts';
import { box, sphere } from '../support/bodies.js';
import { launchBrowser } from '../../scripts/browser.ts';
import { watchedPage } from '../support/pages.js';
import { expectNear } from '../support/maths.js';
import { bytesOf, collider, glbOf, gltfOf as physicsFile, physics } from '../support/gltf.js';
import { openSandbox, serveSite } from '../support/sandbox.js';

const PAIR = JSON.stringify({
  version: 1,
  world: { gravity: [0, 0, 0] },
  bodies: [
    { shape: box(0.5), position: [-2, 0, 0] },
    { shape: sphere(0.5), position: [2, 0, 0] },
  ],
});

let browser;
let site;

beforeAll(async () => {
  [browser, site] = await Promise.all([launchBrowser(), serveSite({ configFile: 'sandbox/vite.config.mjs' })]);
});
afterAll(() => Promise.all([browser?.close(), site?.close()]));

async function visit(query, viewport) {
  const sandbox = await openSandbox(browser, site.address + query, viewport);
  onTestFinished(() => sandbox.page.close());
  return sandbox;
}

/** With the camera square on to the two bodies. */
async function openPair({ open, page }) {
  await open({ 'pair.json': PAIR });
  await page.evaluate(() => sandbox.viewport.look([0, 0, 1.6]));
}

test.each(['cpu', 'gpu'])('on the %s, a body is picked, edited, moved, thrown, saved and reopened', async (backend) => {
  const sandbox = await visit(`?scene=box-pile&count=1&backend=${backend}`);
  const { page, complaints, bodies, drawnAt, field, frames, open, pixelOf, press, type } = sandbox;
  const moveTo = async (point) => (await page.mouse.move(...(await pixelOf(point))), frames(1));
  await press('Pause');
  await openPair(sandbox);
  expect(await page.evaluate(() => window.sandbox.world.backend)).toBe(backend);
  expect(
    await drawnAt([
      [-2.4, 0.4, 0],
      [-2, 0.7, 0],
      [2.4, 0, 0],
      [2.45, 0.45, 0],
    ]),
  ).toEqual([true, false, true, false]);

  await page.mouse.click(...(await pixelOf([-2, 0, 0])));
  expect([await field('Position x').inputValue(), await field('Mass').inputValue()]).toEqual(['-2.000', '1000.000']);
  await type('Position y', 1.5);
  await type('Half extents x', 1);
  await type('Rotation z', 90);
  await type('Friction', 0.25);
  expect(
    await drawnAt([
      [-2.3, 0.7, 0],
      [-2.8, 1.2, 0],
      [-2, 0, 0],
    ]),
  ).toEqual([true, false, false]);
  const [edited] = await bodies();
  expect(edited).toMatchObject({ shape: { halfExtents: [1, 0.5, 0.5] }, position: [-2, 1.5, 0], friction: 0.25 });
  expectNear(edited.rotation, [0, 0, Math.SQRT1_2, Math.SQRT1_2], 1e-6);

  // Along the gizmo's arrow for x.
  await moveTo([-1.4, 1.5, 0]);
  await page.mouse.down();
  await moveTo([-0.4, 1.4, 0]);
  await page.mouse.up();
  expectNear((await bodies())[0].position, [-1, 1.5, 0], 0.05);
  await page.keyboard.press('Escape');

  await moveTo([2, 0, 0]);
  await page.mouse.down();
  await frames();
  await moveTo([2, -2, 0.5]);
  await press('Step');
  for (let step = 0; step < 5; step++) await press('Step');
  await page.mouse.up();
  await frames();
  const thrown = await bodies();
  expect(thrown).toMatchObject([{}, { linearDamping: 0 }]);
  expect(thrown[1].velocity[1]).toBeLessThan(-5);
  expect(thrown[1].position[1]).toBeLessThan(-0.3);

  const [download] = await Promise.all([page.waitForEvent('download'), press('Save')]);
  await page.mouse.click(...(await pixelOf(thrown[1].position)));
  await press('Delete body');
  expect((await bodies()).length).toBe(1);
  await open({ 'saved.json': readFileSync(await download.path()) });
  expect(await bodies()).toEqual(thrown);
  await page.evaluate(() => window.sandbox.viewport.look([0, 0, 1.6]));
  expect(await drawnAt(thrown.map(({ position }) => position))).toEqual([true, true]);
  expect([await page.textContent('#message'), ...complaints]).toEqual(['']);
});

test('every scene of the gallery opens and runs, and the address holds the choice', async () => {
  const { page, complaints, frames, idle } = await visit('?backend=cpu&count=20');
  for (const [scene, { title }] of GALLERY) {
    await page.evaluate((name) => sandbox.show({ scene: name, backend: 'cpu', count: '12' }), scene);
    await frames();
    expect([await page.textContent('#title'), await page.textContent('#message')]).toEqual([title, '']);
    if (scene !== 'lab') expect(await page.evaluate(() => sandbox.world.stepCount)).toBeGreaterThan(0);
  }
  await page.getByRole('link', { name: 'Billiards' }).dispatchEvent('click');
  await idle();
  await page.fill('#count', '4');
  await page.keyboard.press('Enter');
  await idle();
  expect(new URL(page.url()).search).toBe('?scene=billiards&backend=cpu&count=4');
  await page.waitForFunction(() =>
    /Solver [\d.]+.*Kinetic.*Bodies 12/.test(document.querySelector('#graphs').textContent),
  );
  expect(complaints).toEqual([]);
});

test('the keys move the player in the level, after the toolbar has been used, and one who falls comes back', async () => {
  const { page, complaints, bodies, field, idle } = await visit('?scene=level&backend=cpu&count=2');
  await page.fill('#count', '1');
  await page.keyboard.press('Enter');
  await idle();
  await field('Speed').focus();
  await field('Speed').selectOption('1');
  await page.keyboard.down('w');
  await page.waitForFunction(() => sandbox.world.read().positions[2] < 8);
  expect((await bodies())[0].position[1]).toBeCloseTo(0.91, 2);
  await page.keyboard.up('w');
  await page.evaluate(() => sandbox.world.setBody(sandbox.world.bodiesIn()[0], { position: [500, -19, 0] }));
  await page.waitForFunction(() => Math.hypot(...sandbox.world.read().positions.subarray(0, 3)) < 20);
  expect(complaints).toEqual([]);
});

test('the lab gives the depth, the normal, a ray’s hit and the surface distance of two balls', async () => {
  const { page, complaints, field, frames, type } = await visit('?scene=lab&backend=cpu');
  const colours = () =>
    page.evaluate(() => sandbox.sample.root.children.flatMap(({ fill }) => fill?.material.color.getHexString() ?? []));
  const answers = async () => {
    await frames(3);
    return Promise.all(['Verdict', 'Depth', 'Normal', 'Surface', 'Ray hit'].map((name) => field(name).inputValue()));
  };
  for (const nth of [0, 1]) await field('Shape', nth).selectOption('sphere');
  await type('Position y', 0, 1);
  await type('Radius', 0.75, 0);
  // The ray's distance is the lesser root of t² - 3.36315 t + 2.3 = 0.
  expect(await answers()).toEqual(['Colliding', '0.2500 m', '1.000, 0.000, 0.000', '0.7500 m', 'A at 0.9551 m']);
  expect(await colours()).toEqual(['3ddc84', '3ddc84']);
  await type('Position x', 2, 1);
  expect((await answers()).slice(0, 2)).toEqual(['Apart', '-1.2000 m']);
  expect(await colours()).toEqual(['ff5c6c', 'ff5c6c']);
  expect(complaints).toEqual([]);
});

function gltfOf(geometry, uri) {
  const { array, count } = geometry.toNonIndexed().attributes.position;
  const accessor = { bufferView: 0, componentType: 5126, count, type: 'VEC3', min: [-1, -1, -1], max: [1, 1, 1] };
  const model = {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0, scale: [0.5, 0.5, 0.5] }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
    textures: [{ source: 0 }],
    images: [{ uri: 'absent.png' }],
    accessors: [accessor],
    bufferViews: [{ buffer: 0, byteLength: array.byteLength }],
    buffers: [{ uri, byteLength: array.byteLength }],
  };
  return [JSON.stringify(model), array.buffer];
}

test('models become scenery or hulls, and a bad file is named, as text, and changes nothing', async () => {
  const sandbox = await visit('?scene=box-pile&count=1&backend=cpu');
  const { page, complaints, bodies, open, press } = sandbox;
  await press('Pause');
  await openPair(sandbox);
  const cube = (side) => new Mesh(new BoxGeometry(side, side, side));
  const [gltf, bin] = gltfOf(new BoxGeometry(2, 2, 2), 'my%20cube.bin');
  const cubes = [
    { 'cube.OBJ': `\ufeff${new OBJExporter().parse(cube(1)).replaceAll('\n', '\r\n')}` },
    { 'text.stl': new STLExporter().parse(cube(1)) },
    { 'millimetres.stl': new STLExporter().parse(cube(1000), { binary: true }).buffer },
    { 'cube.gltf': gltf, 'my cube.bin': bin },
  ];
  for (const [at, files] of cubes.entries()) {
    await page.selectOption('#role', at % 2 ? 'hull' : 'scenery');
    await open(files);
    const { type, shape } = (await bodies())[2 + at];
    expect([type, shape.type]).toEqual(at % 2 ? ['dynamic', 'hull'] : ['static', 'mesh']);
    expect(Math.max(...(shape.points ?? shape.vertices))).toBeCloseTo(0.5, 5);
  }
  await press('Add body');
  await page.waitForFunction(() => window.sandbox.world.bodyCount === 7);

  const before = await bodies();
  const faults = [
    ['<img src=x onerror=alert(1)>.json', '{ "version": 1,', /not valid JSON/],
    ['thin.json', JSON.stringify({ version: 1, bodies: [{ shape: sphere(0) }] }), /bodies\[0\]\.shape\.radius/],
    ['empty.obj', '# nothing', /no triangles/],
    ['noise.stl', 'x'.repeat(200), /not an STL file/],
    ['alone.gltf', gltf, /needs my cube\.bin/],
    ['notes.txt', '', /takes scenes/],
  ];
  for (const [name, data, cause] of faults) {
    await open({ [name]: data });
    expect((await sandbox.messages()).at(-1)).toMatch(cause);
    expect((await sandbox.messages()).at(-1)).toContain(`${name}: `);
  }
  expect(await bodies()).toEqual(before);
  await open({ '<b>bold.json': PAIR });
  expect(await page.textContent('#title')).toBe('<b>bold.json');
  expect(complaints).toEqual([]);
});

test('glTF with physics is a scene; dropped, compressed and concave models land clear of its bodies', async () => {
  const { page, complaints, bodies, idle, open, press } = await visit('?scene=box-pile&count=1&backend=cpu');
  await press('Pause');
  const nodes = [physics({ motion: { mass: 3 }, collider: collider(0) })];
  await open({ 'crate.gltf': bytesOf(physicsFile({ nodes, shapes: [{ type: 'box', box: { size: [2, 2, 2] } }] })) });
  expect(await bodies()).toMatchObject([{ mass: 3 }]);
  await open({ 'draco.glb': await glbOf(new BoxGeometry(1, 1, 1), 'draco') });
  await page.selectOption('#role', 'prop');
  const torus = await glbOf(new TorusGeometry(0.4, 0.1, 8, 16), 'meshopt');
  await page.evaluate((bytes) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(bytes)], 'meshopt.glb'));
    dispatchEvent(new DragEvent('drop', { dataTransfer }));
  }, Array.from(torus));
  await idle();
  const [, scenery, prop] = await bodies();
  expect([scenery.shape.type, prop.shape.type]).toEqual(['mesh', 'compound']);
  expect(prop.shape.children.length).toBeGreaterThan(3);
  expect(scenery.position[1]).toBeCloseTo(1.5, 1);
  expect(prop.position[1]).toBeGreaterThan(2.5);
  expect(complaints).toEqual([]);
});

test('on a phone, every control is in reach and works, and Back and Forward move between scenes', async () => {
  const sandbox = await visit('?scene=box-pile&count=1&backend=cpu', { width: 360, height: 640 });
  const { page, complaints, field, idle, messages, open, press } = sandbox;
  const titleIs = (title) => expect.poll(() => page.textContent('#title'), { timeout: 60_000 }).toBe(title);
  const rights = await page
    .locator('header > :visible')
    .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().right));
  expect(Math.max(...rights, await page.evaluate(() => document.documentElement.scrollWidth))).toBeLessThanOrEqual(360);

  await page.waitForFunction(() => /Kinetic 0(?![.\d])/.test(document.querySelector('#graphs').textContent));
  const stepsInFrames = () =>
    page.evaluate(async () => {
      const { world, sample } = window.sandbox;
      const before = world.stepCount;
      for (let frame = 0; frame < 80; frame++) await sample.update(1 / 60);
      return world.stepCount - before;
    });
  await field('Speed').selectOption('0.25');
  expect(Math.abs((await stepsInFrames()) - 20)).toBeLessThanOrEqual(2);
  await press('Pause');
  expect(await stepsInFrames()).toBe(0);
  await press('Reset');
  await idle();
  expect(await page.evaluate(() => window.sandbox.world.stepCount)).toBe(0);
  await page.fill('#count', '1e');
  await page.keyboard.press('Enter');
  await idle();
  expect([await messages(), await page.inputValue('#count')]).toEqual([[expect.stringMatching(/not 1e$/)], '1']);

  await page.getByRole('link', { name: 'Newton’s cradle' }).dispatchEvent('click');
  await titleIs('Newton’s cradle');
  await open({ 'pair.json': PAIR });
  for (const [move, title] of [
    ['goBack', 'Newton’s cradle'],
    ['goBack', 'Boxes'],
    ['goForward', 'Newton’s cradle'],
    ['goForward', 'pair.json'],
  ]) {
    await page[move]();
    await titleIs(title);
  }
  await field('Back end').selectOption('gpu');
  await idle();
  expect(await page.evaluate(() => [window.sandbox.world.backend, window.sandbox.world.bodyCount])).toEqual(['gpu', 2]);
  expect(complaints).toEqual([]);
});

test('the benchmark’s page shows its progress, and ends with a table', async () => {
  const { page, complaints } = await watchedPage(browser);
  onTestFinished(() => page.close());
  await page.goto(`${site.address}bench.html?scenes=gas&bodies=50`);
  await page.selectOption('#backend', 'cpu');
  await page.click('#start');
  await page.waitForSelector('#copy:enabled');
  expect(await page.textContent('#report')).toMatch(/^Scree on the CPU[^]*\| gas \| [\d.]+ \|/);
  expect([await page.evaluate(() => document.querySelector('progress').position), complaints]).toEqual([1, []]);
});

test('with no WebGPU it runs on the CPU, and says so', async () => {
  const plain = await launchBrowser(false);
  onTestFinished(() => plain.close());
  const sandbox = await openSandbox(plain, `${site.address}?scene=cradle&count=abc&backend=gpu`);
  expect(await sandbox.messages()).toEqual([expect.stringMatching(/no WebGPU/), expect.stringMatching(/not abc/)]);
  expect(await sandbox.page.textContent('#title')).toBe('Newton’s cradle');
  expect(await sandbox.page.textContent('#engine')).toMatch(/threads?; this browser has no WebGPU/);
  await openPair(sandbox);
  expect(
    await sandbox.drawnAt([
      [-2, 0, 0],
      [0, 0, 0],
    ]),
  ).toEqual([true, false]);
});

test('the starter is under 40 lines, and draws its falling boxes', async () => {
  const lines = ['index.html', 'main.js'].flatMap((name) =>
    readFileSync(`examples/starter/${name}`, 'utf8').trimEnd().split('\n'),
  );
  expect(lines.length).toBeLessThan(40);
  const starter = await serveSite({ root: 'examples/starter', configFile: false });
  onTestFinished(starter.close);
  const { page, complaints } = await watchedPage(browser, { viewport: { width: 200, height: 150 } });
  onTestFinished(() => page.close());
  await page.goto(starter.address);
  const hasOrange = async () =>
    page.evaluate(
      async (png) => {
        const pen = new OffscreenCanvas(200, 150).getContext('2d');
        pen.drawImage(await createImageBitmap(new Blob([Uint8Array.from(png)])), 0, 0);
        return pen.getImageData(0, 0, 200, 150).data.some((red, at, all) => at % 4 === 0 && red > all[at + 2] + 100);
      },
      [...(await page.screenshot())],
    );
  await expect.poll(hasOrange, { timeout: 60_000 }).toBe(true);
  expect(complaints).toEqual([]);
});
