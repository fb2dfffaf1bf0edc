import { accessSync, constants, existsSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import type { Scenario } from '../../scenes/definition.ts';
import { SCENES } from '../../scenes/index.ts';
import { InputError, MAX_SCENE_BYTES, parseScene, type Scene } from '../index.ts';

/** A file that a glTF file names. It must be in that one's folder, or below. */
function readBeside(source: string, name: string): Uint8Array | undefined {
  const path = resolve(dirname(source), name);
  const isWithin = path.startsWith(resolve(dirname(source)) + sep);
  return isWithin && statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path) : undefined;
}

/** A built-in scene by its name, or else a scene file or a glTF file. */
export async function openScenario(source: string, count: number, seed: number): Promise<Scenario> {
  const make = SCENES.get(source);
  if (make) return make(count, seed);
  if (!existsSync(source)) {
    throw new InputError(`${source} is neither a file nor a built-in scene (${[...SCENES.keys()].join(', ')})`);
  }
  if (statSync(source).size > MAX_SCENE_BYTES) throw new InputError(`${source} has more than ${MAX_SCENE_BYTES} bytes`);
  if (/\.gl(tf|b)$/i.test(source)) {
    const { parseGltf } = await import('../gltf/index.ts');
    return {
      scene: await parseGltf(readFileSync(source), { resources: (path) => readBeside(source, path) }),
      settleSteps: 0,
    };
  }
  return { scene: parseScene(readFileSync(source)), settleSteps: 0 };
}

/** Fails now rather than after a long run. */
export function checkWritable(path: string): void {
  accessSync(dirname(path), constants.W_OK);
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new InputError(`--out: ${path} is a folder`);
}

/** Writes one entry per line, atomically. */
export function writeScene(path: string, { version, world, ...lists }: Omit<Scene, '$schema'>): void {
  const fields = Object.entries(lists).map(
    ([name, entries]) => `,"${name}":[\n${entries.map((entry) => JSON.stringify(entry)).join(',\n')}\n]`,
  );
  const partial = `${path}.${process.pid}.partial`;
  try {
    writeFileSync(partial, `{"version":${version},"world":${JSON.stringify(world)}${fields.join('')}}\n`, {
      flush: true,
    });
    renameSync(partial, path);
  } finally {
    rmSync(partial, { force: true });
  }
}
