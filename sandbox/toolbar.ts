/** The gallery and the bar along the top. */
import { urlOf, type UrlParams } from './url.ts';
import { FIRST_SCENE, type App } from './app.ts';
import { save, openFiles } from './files.ts';
import { GALLERY } from './gallery.ts';
import { showError, element, make, onKey } from './page.ts';

const [backend, speed] = ['backend', 'speed'].map(element<HTMLSelectElement>);
const [count, files] = ['count', 'files'].map(element<HTMLInputElement>);

function describeEngine({ world, viewport }: App): string {
  if (world?.device) {
    const { vendor, architecture, isFallbackAdapter } = world.device.adapterInfo;
    return `${vendor} ${architecture}${isFallbackAdapter ? ', in software' : ''}`;
  }
  const threads = `${world?.threads} ${world?.threads === 1 ? 'thread' : 'threads'}`;
  if ('isWebGLBackend' in viewport.renderer.backend) return `${threads}; this browser has no WebGPU`;
  return crossOriginIsolated ? threads : `${threads}; more need cross-origin isolation`;
}

function refresh(app: App): void {
  const { world, params, file, simulation, playback } = app;
  backend.value = world?.backend ?? '';
  backend.options[0].disabled = 'isWebGLBackend' in app.viewport.renderer.backend;
  count.disabled = Boolean(file) || !simulation;
  count.value = count.disabled ? '' : String(app.count);
  for (const id of ['pause', 'step', 'speed']) element<HTMLButtonElement>(id).disabled = !simulation;
  element('pause').textContent = playback.isPaused ? 'Play' : 'Pause';
  element('engine').textContent = world ? describeEngine(app) : '';
  for (const link of element('gallery').querySelectorAll('a')) {
    link.href = urlOf({ scene: link.dataset.scene, backend: params.backend });
    link.ariaCurrent = !file && link.dataset.scene === (params.scene ?? FIRST_SCENE) ? 'page' : null;
  }
}

let tasks = 0;

/** Marks the page as busy during a task, then shows any error and refreshes the toolbar. */
export async function runBusy(app: App, task: () => Promise<void>): Promise<void> {
  tasks++;
  document.body.ariaBusy = 'true';
  await task().catch(showError);
  document.body.ariaBusy = String(--tasks > 0);
  refresh(app);
}

export function addToolbar(app: App): void {
  const { playback } = app;
  const on = (id: string, event: string, listener: () => unknown): void =>
    element(id).addEventListener(event, listener);
  const change = (changes: UrlParams): Promise<void> =>
    runBusy(app, () => app.show({ ...app.params, ...changes }, app.file));
  const pause = (isPaused: boolean): void => {
    playback.isPaused = isPaused;
    refresh(app);
  };
  for (const [scene, { title }] of GALLERY) {
    const link = element('gallery').appendChild(make('a', title));
    link.dataset.scene = scene;
    link.addEventListener('click', (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      void runBusy(app, () => app.show({ scene, backend: app.params.backend }));
    });
  }
  on('pause', 'click', () => pause(!playback.isPaused));
  on('step', 'click', () => {
    pause(true);
    void app.sample?.runTask(() => app.simulation?.stepper.step());
  });
  on('reset', 'click', () => change({}));
  on('speed', 'change', () => (playback.speed = Number(speed.value)));
  on('backend', 'change', () => change({ backend: backend.value }));
  on('count', 'change', () => change({ count: count.value.trim() }));
  // A field that kept the focus would keep the keys from the game.
  const releaseFocus = (): void => (document.activeElement as HTMLElement | null)?.blur();
  document.querySelector('header')!.addEventListener('change', releaseFocus);
  count.addEventListener('keyup', ({ key }) => ['Enter', 'Escape'].includes(key) && releaseFocus());
  on('view', 'pointerdown', releaseFocus);
  on('save', 'click', () => runBusy(app, () => save(app)));
  on('open', 'click', () => files.click());
  on('files', 'change', () => {
    const chosen = [...files.files!];
    files.value = '';
    void runBusy(app, () => openFiles(app, chosen));
  });
  addEventListener('dragover', (event) => event.preventDefault());
  addEventListener('drop', (event) => {
    event.preventDefault();
    const dropped = [...event.dataTransfer!.files];
    void runBusy(app, () => openFiles(app, dropped));
  });
  onKey((code) => document.querySelector<HTMLElement>(`header [title="${code.replace('Key', '')}"]`)?.click());
}
