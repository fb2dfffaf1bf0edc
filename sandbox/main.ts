import { readAddress } from './address.ts';
import { App } from './app.ts';
import { complain, element } from './page.ts';
import { openDevice, Stage } from './stage.ts';
import { addToolbar, perform } from './toolbar.ts';

/** A tab that was hidden does not make up for the time. */
const LONGEST_FRAME = 0.1;

async function start(): Promise<void> {
  const device = await openDevice();
  void device?.lost.then(({ message }) => complain(`The GPU device was lost; reload the page. ${message}`));
  const stage = new Stage(element('view'), device);
  await stage.renderer.init();
  const app = new App(stage, device);
  // For the browser's console: `sandbox.world` is the world on show.
  Object.assign(globalThis, { sandbox: app });
  addToolbar(app);
  await perform(app, () => app.show(readAddress()));
  if (!app.exhibit) await perform(app, () => app.show({}));
  let before = performance.now();
  await stage.renderer.setAnimationLoop((now) => {
    app.exhibit?.update(Math.min(Math.max(now - before, 0) / 1000, LONGEST_FRAME));
    before = now;
    stage.render();
  });
}

start().catch(complain);
