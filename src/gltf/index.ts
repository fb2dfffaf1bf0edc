/** `scree/gltf`: scenes from glTF files, with `KHR_physics_rigid_bodies` and `KHR_implicit_shapes`. */
import { MAX_SCENE_BYTES, type Scene } from '../index.ts';
import { InputError } from '../input/error.ts';
import { describe } from '../input/values.ts';
import { readContainer, type Resources } from './container.ts';
import { meshesOf } from './meshes.ts';
import { physicsOf } from './physics.ts';

export type { Resources };

export interface GltfOptions {
  /** The `.bin` files that it names. Nothing is fetched, and images are not needed. */
  readonly resources?: Resources;
}

/** Reads a `.gltf` or `.glb` file. Its bodies are in the order of its nodes' tree. One with no physics gives static meshes. */
export async function parseGltf(bytes: Uint8Array | ArrayBuffer, { resources = {} }: GltfOptions = {}): Promise<Scene> {
  if (!(bytes instanceof Uint8Array || bytes instanceof ArrayBuffer))
    throw new InputError(`parseGltf: bytes must be a Uint8Array or an ArrayBuffer, not ${describe(bytes)}`);
  if (bytes.byteLength > MAX_SCENE_BYTES)
    throw new InputError(`glTF: the file has ${bytes.byteLength} bytes; the most is ${MAX_SCENE_BYTES}`);
  const { file, document } = await readContainer(
    bytes instanceof Uint8Array ? bytes : new Uint8Array(bytes),
    resources,
  );
  return (await physicsOf(file, meshesOf(document))).scene;
}
