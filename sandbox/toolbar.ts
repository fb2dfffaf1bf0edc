/** The gallery and the bar along the top. */
import { addressOf, type Choice } from './address.ts';
import { FIRST_SCENE, type App } from './app.ts';
import { save, takeIn } from './files.ts';
import { GALLERY } from './gallery.ts';
import { complain, element, make, onKey } from './page.ts';

const [backend, speed] = ['backend', 'speed'].map(element<HTMLSelectElement>);
const [count, files] = ['count', 'files'].map(element<HTMLInputElement>);

function describeEngine({ world, stage }: App): string {
  if (world?.device) {
    const { vendor, architecture, isFallbackAdapter } = world.device.adapterInfo;
    return `${vendor} ${architecture}${isFallbackAdapter ? ', in software' : ''}`;
  }
  const threads = `${world?.threads} ${world?.threads === 1 ? 'thread' : 'threads'}`;
  if ('isWebGLBackend' in stage.renderer.backend) return `${threads}; this browser has no WebGPU`;
  return crossOriginIsolated ? threads : `${threads}; more need cross-origin isolation`;
}

function refresh(app: App): void {
  const { world, choice, file, simulation, transport } = app;
  backend.value = world?.backend ?? '';
  backend.options[0].disabled = 'isWebGLBackend' in app.stage.renderer.backend;
  count.disabled = Boolean(file) || !simulation;
  count.value = count.disabled ? '' : String(app.count);
  for (const id of ['pause', 'step', 'speed']) element<HTMLButtonElement>(id).disabled = !simulation;
  element('pause').textContent = transport.isPaused ? 'Play' : 'Pause';
  element('engine').textContent = world ? describeEngine(app) : '';
  for (const link of element('gallery').querySelectorAll('a')) {
    link.href = addressOf({ scene: link.dataset.scene, backend: choice.backend });
    link.ariaCurrent = !file && link.dataset.scene === (choice.scene ?? FIRST_SCENE) ? 'page' : null;
  }
}

let tasks = 0;

/** Marks the page as busy during a task, and shows what came of it. */
export async function perform(app: App, task: () => Promise<void>): Promise<void> {
  tasks++;
  document.body.ariaBusy = 'true';
  await task().catch(complain);
  document.body.ariaBusy = String(--tasks > 0);
  refresh(app);
}

export function addToolbar(app: App): void {
  const { transport } = app;
  const on = (id: string, event: string, listener: () => unknown): void =>
    element(id).addEventListener(event, listener);
  const change = (changes: Choice): Promise<void> =>
    perform(app, () => app.show({ ...app.choice, ...changes }, app.file));
  const pause = (isPaused: boolean): void => {
    transport.isPaused = isPaused;
    refresh(app);
  };
  for (const [scene, { title }] of GALLERY) {
    const link = element('gallery').appendChild(make('a', title));
    link.dataset.scene = scene;
    link.addEventListener('click', (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      void perform(app, () => app.show({ scene, backend: app.choice.backend }));
    });
  }
  on('pause', 'click', () => pause(!transport.isPaused));
  on('step', 'click', () => {
    pause(true);
    void app.exhibit?.attempt(() => app.simulation?.clock.step());
  });
  on('reset', 'click', () => change({}));
  on('speed', 'change', () => (transport.speed = Number(speed.value)));
  on('backend', 'change', () => change({ backend: backend.value }));
  on('count', 'change', () => change({ count: count.value }));
  on('save', 'click', () => perform(app, () => save(app)));
  on('open', 'click', () => files.click());
  on('files', 'change', () => {
    const chosen = [...files.files!];
    files.value = '';
    void perform(app, () => takeIn(app, chosen));
  });
  addEventListener('dragover', (event) => event.preventDefault());
  addEventListener('drop', (event) => {
    event.preventDefault();
    const dropped = [...event.dataTransfer!.files];
    void perform(app, () => takeIn(app, dropped));
  });
  onKey((code) => document.querySelector<HTMLElement>(`header [title="${code.replace('Key', '')}"]`)?.click());
}
