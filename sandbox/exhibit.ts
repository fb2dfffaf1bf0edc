import { GUI } from 'lil-gui';
import type { World } from 'scree';
import { Group } from 'three';
import { complain, element } from './page.ts';
import type { Stage } from './stage.ts';

/** A world on show, with all that ends when the next takes its place. */
export class Exhibit {
  readonly world: World<boolean>;
  readonly stage: Stage;
  readonly root = new Group();
  readonly panel = new GUI({ container: element('panel') });
  private readonly ending = new AbortController();
  private readonly everyFrame: ((seconds: number) => void)[] = [];

  constructor(world: World<boolean>, stage: Stage) {
    this.world = world;
    this.stage = stage;
    stage.scene.add(this.root);
  }

  get signal(): AbortSignal {
    return this.ending.signal;
  }

  /** Frame work runs in the order that it was added. */
  onFrame(work: (seconds: number) => void): void {
    this.everyFrame.push(work);
  }

  onEnd(work: () => void): void {
    this.signal.addEventListener('abort', work);
  }

  /** Shows what goes wrong in a task, unless that is the world's having ended meanwhile. */
  async attempt(task: () => unknown): Promise<void> {
    try {
      await task();
    } catch (error) {
      if (!this.signal.aborted) complain(error);
    }
  }

  /** Gives a function that starts the task, unless it is still under way. No frame waits for it. */
  oneAtATime(task: () => Promise<void>): () => void {
    let isRunning = false;
    return () => {
      if (isRunning) return;
      isRunning = true;
      void this.attempt(task).then(() => (isRunning = false));
    };
  }

  update(seconds: number): void {
    for (const work of this.everyFrame) void this.attempt(() => work(seconds));
  }

  dispose(): void {
    this.ending.abort();
    this.stage.gizmo.detach();
    this.stage.orbit.enabled = true;
    this.root.removeFromParent();
    this.panel.destroy();
    this.world.dispose();
  }
}
