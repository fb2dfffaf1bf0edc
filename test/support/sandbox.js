import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build, preview } from 'vite';
import { watchedPage } from './pages.js';

/** Builds a static site with Vite, and serves it. */
export async function serveSite(config) {
  const outDir = mkdtempSync(join(tmpdir(), 'scree-site-'));
  const options = { ...config, logLevel: 'error', build: { outDir }, preview: { host: '127.0.0.1', port: 0 } };
  await build(options);
  const server = await preview(options);
  return {
    address: server.resolvedUrls.local[0],
    close: () => server.close().then(() => rmSync(outDir, { recursive: true })),
  };
}

/** Drives the sandbox through its UI, and reads results from its world. */
export async function openSandbox(browser, address, viewport = { width: 820, height: 620 }) {
  const { page, complaints } = await watchedPage(browser, { viewport });
  const idle = () => page.waitForSelector('body[aria-busy=false]');
  const frames = (count = 2) =>
    page.evaluate(async (left) => {
      while (left--) {
        await sandbox.world.readCounts();
        await new Promise(requestAnimationFrame);
      }
    }, count);
  const field = (label, nth = 0) => page.getByLabel(label, { exact: true }).nth(nth);
  await page.goto(address);
  await page.waitForFunction(() => window.sandbox?.sample);
  await idle();
  return {
    page,
    complaints,
    idle,
    frames,
    field,
    press: (name) => page.getByRole('button', { name, exact: true }).dispatchEvent('click'),
    messages: () => page.locator('#message p').allTextContents(),
    bodies: () => page.evaluate(async () => (await sandbox.world.toScene()).bodies),
    async type(label, value, nth) {
      await field(label, nth).evaluate((input, text) => {
        Object.assign(input, { value: text }).dispatchEvent(new Event('input'));
      }, String(value));
    },
    async open(files) {
      const list = Object.entries(files).map(([name, data]) => ({ name, mimeType: '', buffer: Buffer.from(data) }));
      await page.setInputFiles('#files', list);
      await idle();
    },
    /** Where a point of the world is in the page. */
    pixelOf: (point) =>
      page.evaluate((given) => {
        const { camera, canvas } = sandbox.viewport;
        const { x, y } = camera.position.clone().fromArray(given).project(camera);
        const { left, top, width, height } = canvas.getBoundingClientRect();
        return [left + (width * (1 + x)) / 2, top + (height * (1 - y)) / 2];
      }, point),
    /** Whether anything is drawn at each of these points. */
    async drawnAt(points) {
      await frames();
      return page.evaluate((given) => {
        const { camera, canvas } = sandbox.viewport;
        sandbox.viewport.render();
        const pen = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d', { willReadFrequently: true });
        pen.drawImage(canvas, 0, 0);
        return given.map((point) => {
          const { x, y } = camera.position.clone().fromArray(point).project(camera);
          return pen.getImageData((canvas.width * (1 + x)) / 2, (canvas.height * (1 - y)) / 2, 1, 1).data[3] > 200;
        });
      }, points);
    },
  };
}
