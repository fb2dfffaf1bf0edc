import { accessSync, constants, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Trial } from '../../scenes/definition.ts';
import { SCENES } from '../../scenes/index.ts';
import { InputError, parseScene, type Scene } from '../index.ts';

/** A built-in scene by its name, or else a scene file. */
export function openTrial(source: string, count: number, seed: number): Trial {
  const make = SCENES.get(source);
  if (make) return make(count, seed);
  if (!existsSync(source)) {
    throw new InputError(`${source} is neither a file nor a built-in scene (${[...SCENES.keys()].join(', ')})`);
  }
  return { scene: parseScene(readFileSync(source)), settleSteps: 0 };
}

/** Fails now rather than after a long run. */
export function checkWritable(path: string): void {
  accessSync(dirname(path), constants.W_OK);
}

/** One entry a line. The file appears whole or not at all. */
export function writeScene(path: string, { version, world, ...lists }: Scene): void {
  const fields = Object.entries(lists).map(
    ([name, entries]) => `,"${name}":[\n${entries.map((entry) => JSON.stringify(entry)).join(',\n')}\n]`,
  );
  const partial = `${path}.${process.pid}.partial`;
  try {
    writeFileSync(partial, `{"version":${version},"world":${JSON.stringify(world)}${fields.join('')}}\n`);
    renameSync(partial, path);
  } finally {
    rmSync(partial, { force: true });
  }
}
