import { readUrl } from './url.ts';
import { App } from './app.ts';
import { showError, showMessage, element } from './page.ts';
import { openDevice, Viewport } from './viewport.ts';
import { addToolbar, runBusy } from './toolbar.ts';

/** In seconds. Longer frames are clamped, so a tab that was hidden does not catch up. */
const LONGEST_FRAME = 0.1;

async function start(): Promise<void> {
  const device = await openDevice();
  void device?.lost.then(({ message }) => showError(`The GPU device was lost; reload the page. ${message}`));
  const viewport = new Viewport(element('view'), device);
  await viewport.renderer.init();
  const app = new App(viewport, device);
  // For the browser's console: `sandbox.world` is the current world.
  Object.assign(globalThis, { sandbox: app });
  addToolbar(app);
  const { scene, backend, count } = readUrl();
  if (!device && backend !== 'cpu') showMessage('This browser has no WebGPU, so the sandbox runs on the CPU.');
  // As much of a faulty address as works.
  for (const params of [{ scene, backend, count }, { scene, backend }, { backend }, { scene }, {}])
    if (!app.sample) await runBusy(app, () => app.show(params));
  addEventListener('popstate', () => void runBusy(app, () => app.showCurrent()));
  let before = performance.now();
  await viewport.renderer.setAnimationLoop((now) => {
    app.sample?.update(Math.min(Math.max(now - before, 0) / 1000, LONGEST_FRAME));
    before = now;
    viewport.render();
  });
}

start().catch(showError);
