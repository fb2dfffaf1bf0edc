import { fieldJudge, fieldOf } from '../scenes/field.ts';
import { plummer } from '../scenes/space.ts';
import type { BodyOptions, Scene } from '../src/index.ts';
import { Scoreboard, type Contestant } from './scoreboard.ts';
import { timeTrial } from './stepping.ts';

const SAMPLES = 2000;
const TIMED_STEPS = 20;
const TARGET_ERROR = 0.002;

interface Point {
  x: number;
  y: number;
  z: number;
}

interface Star {
  mass: number;
  pos: Point;
  force: Point;
}

/** The tree inside ngraph.forcelayout, which its types leave out. */
interface Tree {
  insertBodies(stars: Star[]): void;
  updateBodyForce(star: Star): void;
}

async function ngraphField(scene: Scene, theta: number): Promise<number[]> {
  const [{ default: createLayout }, { default: createGraph }] = await Promise.all([
    import('ngraph.forcelayout'),
    import('ngraph.graph'),
  ]);
  const { simulator } = createLayout(createGraph(), {
    dimensions: 3,
    theta,
    gravity: scene.world!.mutualGravity!.constant,
  });
  const tree = (simulator as unknown as { quadTree: Tree }).quadTree;
  const stars = (scene.bodies as Required<BodyOptions>[]).map(({ mass, position }) => {
    const [x, y, z] = Float32Array.from(position);
    return { mass, pos: { x, y, z }, force: { x: 0, y: 0, z: 0 } };
  });
  tree.insertBodies(stars);
  for (const star of stars) tree.updateBodyForce(star);
  return stars.flatMap(({ mass, force }) => [force.x / mass, force.y / mass, force.z / mass]);
}

/** Scree's whole step, beside just the forces from ngraph's Barnes-Hut at the widest angle that meets the same error. */
export async function compareGravity(count: number, seed: number, contestants: readonly Contestant[]): Promise<void> {
  const trial = plummer(count, seed);
  const judge = fieldJudge(trial.scene, SAMPLES);
  const describe = (error: number): string => `RMS error ${(100 * error).toFixed(3)}%`;
  const scoreboard = new Scoreboard(`mutual gravity, ${count} bodies`);
  for (let tenths = 7, error = 1; error > TARGET_ERROR && contestants.some(({ isPeer }) => isPeer); tenths -= 0.5) {
    const before = performance.now();
    const field = await ngraphField(trial.scene, tenths / 10);
    const time = performance.now() - before;
    error = judge(field);
    if (error <= TARGET_ERROR)
      scoreboard.add({ name: 'ngraph', isPeer: true }, [time], `${describe(error)} at θ ${tenths / 10}`);
  }
  for (const contestant of contestants) {
    const { options } = contestant;
    if (options)
      await timeTrial(
        scoreboard,
        contestant,
        trial,
        async () => describe(judge(await fieldOf(trial.scene, options))),
        TIMED_STEPS,
      );
  }
}
