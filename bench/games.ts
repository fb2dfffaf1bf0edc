/** What games need besides plain stepping, beside Rapier. */
import { setTimeout as sleep } from 'node:timers/promises';
import { SCENES } from '../scenes/index.ts';
import type { Trial } from '../scenes/definition.ts';
import { seededRandom } from '../scenes/random.ts';
import { loadScene, type BodyOptions } from '../src/index.ts';
import type { Game, Simulation } from './engines/engine.ts';
import { IDLE_MS, Scoreboard, type Contestant } from './scoreboard.ts';
import { compareStepping, timeEach } from './stepping.ts';

type Work = (simulation: Simulation, game: Game) => unknown;

const trialOf = (name: string, count: number, seed: number): Trial => SCENES.get(name)!(count, seed);

/** Settles a scene in each engine, then times each kind of work on it in turn. */
async function compare(
  title: string,
  trial: Trial,
  contestants: readonly Contestant[],
  sleeps: boolean,
  works: Record<string, Work>,
): Promise<void> {
  const results = new Map(Object.keys(works).map((name) => [name, [] as [Contestant, number[]][]]));
  for (const contestant of contestants) {
    const simulation = await contestant.engine(trial.scene, sleeps);
    await simulation.step(trial.settleSteps);
    await sleep(IDLE_MS);
    for (const [name, work] of Object.entries(works))
      results.get(name)!.push([contestant, await timeEach(30, () => work(simulation, simulation.game!))]);
    simulation.dispose();
  }
  for (const [name, entries] of results) {
    const scoreboard = new Scoreboard(`${title}: ${name}`);
    for (const [contestant, times] of entries) scoreboard.add(contestant, times, '');
  }
}

function compareSleeping(count: number, seed: number, contestants: readonly Contestant[]): Promise<void> {
  const ball = (at: number): BodyOptions => ({ shape: { type: 'sphere', radius: 0.5 }, position: [2 * at, 500, 0] });
  const falling = Array.from({ length: count / 100 }, (_, at) => ball(at));
  const started = new WeakSet<Game>();
  return compare(
    `pyramids, ${count} bodies asleep`,
    { ...trialOf('pyramids', count, seed), settleSteps: 300 },
    contestants,
    true,
    {
      'a step': (simulation) => simulation.step(1),
      [`a step with ${falling.length} more awake`]: (simulation, game) => {
        if (!started.has(game)) game.replace(0, falling);
        started.add(game);
        return simulation.step(1);
      },
    },
  );
}

/** The oldest bodies of a gas give way to new ones. */
function compareSpawning(count: number, seed: number, contestants: readonly Contestant[]): Promise<void> {
  const trial = trialOf('gas', count, seed);
  const originals = trial.scene.bodies as BodyOptions[];
  const random = seededRandom(seed);
  const batch = Math.ceil(count / 20);
  return compare(`gas, ${count} bodies`, trial, contestants, false, {
    [`a step, with ${batch} removed and added one by one`]: (simulation, game) => {
      const first = Math.floor(random() * (originals.length - batch));
      game.replace(batch, originals.slice(first, first + batch));
      return simulation.step(1);
    },
  });
}

async function compareSnapshots(count: number, seed: number, contestants: readonly Contestant[]): Promise<void> {
  for (const name of ['gas', 'box-pile']) {
    let bytes: Uint8Array;
    await compare(`${name}, ${count} bodies`, trialOf(name, count, seed), contestants, false, {
      'saving a snapshot': async (_, game) => (bytes = await game.snapshot()),
      'restoring it': (_, game) => game.restore(bytes),
    });
    console.log(`  The last engine's has ${(bytes!.length / 1e6).toFixed(1)} MB`);
  }
}

async function timeDrones(count: number, seed: number, contestants: readonly Contestant[]): Promise<void> {
  const { scene, setup, settleSteps } = trialOf('drones', count, seed);
  const scoreboard = new Scoreboard(`drones, ${count} and as many shots`);
  for (const contestant of contestants.filter(({ options }) => options)) {
    const world = await loadScene(scene, contestant.options);
    await setup!(world);
    world.step(settleSteps);
    await world.readTallies();
    const times = await timeEach(60, () => (world.step(), world.readTallies()));
    scoreboard.add(contestant, times, `kills and shots: ${(await world.readTallies()).values.slice(0, 3).join(', ')}`);
    world.dispose();
  }
}

export async function compareGames(count: number, seed: number, all: readonly Contestant[]): Promise<void> {
  const contestants = all.filter(({ playsGames }) => playsGames);
  for (const name of ['ragdolls', 'chains'])
    await compareStepping(`${name}, ${count} bodies`, trialOf(name, count, seed), contestants);
  await compareSleeping(count, seed, contestants);
  await compareSpawning(count, seed, contestants);
  await compareSnapshots(count, seed, contestants);
  await timeDrones(2 * count, seed, contestants);
}
