/** Turns model files into shapes, through three's loaders. */
import type { Shape } from 'scree';
import { compoundOf, hullOf, meshOf } from 'scree/three';
import { Box3, Group, LoadingManager, Mesh, Vector3, type Object3D } from 'three';

export const MODEL_NAME = /\.(obj|stl|glb|gltf)$/i;

/** What a model can become. `share` is the part of the scene's radius that it should about fill. */
export const ROLES: Record<string, { words: string; share: number; shapeOf(model: Object3D): Shape }> = {
  scenery: { words: 'scenery', share: 1, shapeOf: meshOf },
  hull: { words: 'a hull', share: 1 / 4, shapeOf: hullOf },
  prop: { words: 'a concave prop', share: 1 / 4, shapeOf: (model) => compoundOf(model, { decompose: true }) },
};

/** A model may refer only to the files that came with it. Its textures are not loaded. */
async function loadGltf(file: File, others: readonly File[]): Promise<Object3D> {
  const [{ GLTFLoader }, { DRACOLoader, DRACO_GLTF_CONFIG }, { MeshoptDecoder }] = await Promise.all([
    import('three/addons/loaders/GLTFLoader.js'),
    import('three/addons/loaders/DRACOLoader.js'),
    import('three/addons/libs/meshopt_decoder.module.js'),
  ]);
  const addresses = new Map(others.map((other) => [other.name, URL.createObjectURL(other)]));
  const manager = new LoadingManager().setURLModifier((uri) => {
    const name = decodeURIComponent(uri.split(/[\\/]/).at(-1)!);
    const address = uri.startsWith('data:') ? uri : addresses.get(name);
    if (!address) throw new Error(`it needs ${name}; open or drop the two together`);
    return address;
  });
  const draco = new DRACOLoader().setDecoderPath(DRACO_GLTF_CONFIG);
  const loader = new GLTFLoader(manager).setDRACOLoader(draco).setMeshoptDecoder(MeshoptDecoder);
  loader.register((parser) => {
    for (const mesh of parser.json.meshes ?? []) for (const primitive of mesh.primitives) delete primitive.material;
    return { name: 'untextured' };
  });
  try {
    return (await loader.parseAsync(await file.arrayBuffer(), '')).scene;
  } finally {
    draco.dispose();
    for (const address of addresses.values()) URL.revokeObjectURL(address);
  }
}

async function loadStl(file: File): Promise<Object3D> {
  const { STLLoader } = await import('three/addons/loaders/STLLoader.js');
  const bytes = await file.arrayBuffer();
  const isText = /^\s*solid/.test(await file.slice(0, 80).text());
  // The loader allocates for the triangle count in the header without checking it.
  if (!isText && (bytes.byteLength < 84 || bytes.byteLength < 84 + 50 * new DataView(bytes).getUint32(80, true)))
    throw new Error('it is cut short, or is not an STL file');
  return new Mesh(new STLLoader().parse(bytes));
}

async function load(file: File, others: readonly File[]): Promise<Object3D> {
  if (/\.stl$/i.test(file.name)) return loadStl(file);
  if (!/\.obj$/i.test(file.name)) return loadGltf(file, others);
  return new (await import('three/addons/loaders/OBJLoader.js')).OBJLoader().parse(await file.text());
}

/**
 * Gives a shape about the model's centre. Files do not agree on units, so a model that is far from `width` metres
 * across is scaled by a power of ten.
 */
export async function shapeFrom(
  file: File,
  others: readonly File[],
  role: string,
  width: number,
): Promise<{ shape: Shape; factor: number }> {
  const model = await load(file, others);
  const box = new Box3().setFromObject(model, true);
  const powers = Math.log10(width / box.getSize(new Vector3()).length());
  const factor = Number.isFinite(powers) && Math.abs(powers) > 1 ? 10 ** Math.round(powers) : 1;
  const centred = new Group().add(model);
  centred.position.sub(box.getCenter(new Vector3()));
  const root = new Group().add(centred);
  root.scale.setScalar(factor);
  return { shape: ROLES[role].shapeOf(root), factor };
}
