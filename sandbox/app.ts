import { loadScene, type World } from 'scree';
import { Box3, Vector3 } from 'three';
import type { Scenario } from '../scenes/definition.ts';
import { SCENES } from '../scenes/index.ts';
import { readUrl, urlOf, type UrlParams } from './url.ts';
import type { Playback } from './stepper.ts';
import { Sample } from './sample.ts';
import { extentOf } from './extent.ts';
import { GALLERY, LAB, plainEntry, type GalleryEntry } from './gallery.ts';
import { Lab } from './lab.ts';
import { element } from './page.ts';
import { simulate, type Simulation } from './simulation.ts';
import type { Viewport } from './viewport.ts';

export const FIRST_SCENE = 'pile';
const MAX_COUNT = 2_000_000;
const SEED = 1;
const EMPTY: Scenario = { scene: { version: 2 }, settleSteps: 0 };

/** A scene file that has been read. */
export interface SceneFile {
  readonly name: string;
  readonly scenario: Scenario;
}

/** Owns the current sample, and switches between samples. */
export class App {
  readonly viewport: Viewport;
  readonly playback: Playback = { isPaused: false, speed: 1 };
  params: UrlParams = {};
  count = 0;
  file: SceneFile | undefined;
  sample: Sample | undefined;
  simulation: Simulation | undefined;
  private readonly device: GPUDevice | undefined;
  /** The files that have been shown, by their keys in the browser's history. */
  private readonly files = new Map<number, SceneFile>();
  /** Counts calls to `show`, of which only the latest may finish. */
  private requests = 0;

  constructor(viewport: Viewport, device: GPUDevice | undefined) {
    this.viewport = viewport;
    this.device = device;
  }

  get world(): World<boolean> | undefined {
    return this.sample?.world;
  }

  /** Loads a built-in scene, or a file. If that fails, the current sample stays. */
  async show(params: UrlParams, file?: SceneFile, isReturn = false): Promise<void> {
    const request = ++this.requests;
    const name = params.scene ?? FIRST_SCENE;
    if (!file && name !== LAB && !SCENES.has(name)) throw new Error(`There is no scene called ${name}`);
    const entry = file ? plainEntry(file.name) : (GALLERY.get(name) ?? plainEntry(name));
    const backend = this.backendFor(params);
    const count = this.countFor(params, entry, backend);
    const scenario = file?.scenario ?? SCENES.get(name)?.(count, SEED) ?? EMPTY;
    const world = await loadScene(scenario.scene, backend === 'gpu' ? { device: this.device } : { backend });
    let extent: Box3;
    try {
      await scenario.setup?.(world);
      extent =
        scenario === EMPTY
          ? new Box3().setFromCenterAndSize(new Vector3(), new Vector3(2.2, 2.2, 2.2))
          : await extentOf(world);
    } catch (error) {
      world.dispose();
      throw error;
    }
    if (request !== this.requests) return world.dispose();

    const isElsewhere = this.sample && (file !== this.file || name !== (this.params.scene ?? FIRST_SCENE));
    const isAgain = this.sample && !isElsewhere && count === this.count;
    this.sample?.dispose();
    const sample = (this.sample = new Sample(world, this.viewport));
    this.viewport.fit(extent);
    if (!isAgain) this.viewport.look(entry.from, entry.at, entry.distance);
    this.simulation = scenario === EMPTY ? void new Lab(sample) : simulate(sample, entry, scenario, this.playback);
    Object.assign(this, { params, file, count });
    element('title').textContent = entry.title;
    element('about').textContent = entry.about;
    const key = file && this.keyOf(file);
    history[isElsewhere && !isReturn ? 'pushState' : 'replaceState'](key, '', urlOf(params));
  }

  /** Shows what the present entry of the browser's history names. A file is known only until the page is reloaded. */
  async showCurrent(): Promise<void> {
    await this.show(readUrl(), this.files.get(history.state), true);
  }

  private keyOf(file: SceneFile): number {
    const key = [...this.files].find(([, known]) => known === file)?.[0] ?? Math.random();
    this.files.set(key, file);
    return key;
  }

  /** A software adapter is used only when asked for. */
  private backendFor({ backend }: UrlParams): 'gpu' | 'cpu' {
    if (backend && backend !== 'auto' && backend !== 'gpu' && backend !== 'cpu')
      throw new Error(`The back end must be gpu or cpu, not ${backend}`);
    if (!this.device || backend === 'cpu') return 'cpu';
    return backend === 'gpu' || !this.device.adapterInfo.isFallbackAdapter ? 'gpu' : 'cpu';
  }

  private countFor({ count }: UrlParams, { counts }: GalleryEntry, backend: 'gpu' | 'cpu'): number {
    if (!count) return counts[Number(backend === 'gpu' && !this.device!.adapterInfo.isFallbackAdapter)];
    if (Number.isInteger(Number(count)) && Number(count) >= 1 && Number(count) <= MAX_COUNT) return Number(count);
    throw new Error(`The count must be a whole number from 1 to ${MAX_COUNT}, not ${count}`);
  }
}
