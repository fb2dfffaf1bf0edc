/** Reads a `.gltf` or `.glb` file's JSON and meshes, with glTF-Transform. */
import { Logger, WebIO, type Document, type GLTF, type JSONDocument } from '@gltf-transform/core';
import {
  EXTMeshGPUInstancing,
  EXTMeshoptCompression,
  KHRDracoMeshCompression,
  KHRMeshQuantization,
} from '@gltf-transform/extensions';
import { InputError } from '../input/error.ts';
import { describe } from '../input/values.ts';
import { checkFile, PHYSICS, SHAPES, type GltfFile } from './schema.ts';

type Bytes = Uint8Array | ArrayBuffer;

/** The files that a glTF file names, by their relative paths; or a function that gives one. */
export type Resources =
  | Readonly<Record<string, Bytes>>
  | ((path: string) => Bytes | undefined | Promise<Bytes | undefined>);

const READ = [EXTMeshGPUInstancing, EXTMeshoptCompression, KHRDracoMeshCompression, KHRMeshQuantization];
const ONLY_FOR_DRAWING = /texture|material|light|xmp|animation|visibility|interactivity|audio/i;
const GLB_MAGIC = 0x46546c67;

/** The library can take a GLB's chunks apart only if they need no other file, not even an image. */
function chunksOf(bytes: Uint8Array): { text: Uint8Array; binary?: Uint8Array } {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < 20 || view.getUint32(0, true) !== GLB_MAGIC) return { text: bytes };
  const [version, length, textLength] = [4, 8, 12].map((at) => view.getUint32(at, true));
  if (version !== 2) throw new InputError(`glTF: the file is a GLB of version ${version}, not 2`);
  if (length > bytes.length)
    throw new InputError(`glTF: the file is cut short: it has ${bytes.length} bytes, not ${length}`);
  return { text: bytes.subarray(20, 20 + textLength), binary: bytes.subarray(28 + textLength, length) };
}

/** Only what gives meshes their triangles. So a missing texture does no harm. */
function geometryOf(json: GLTF.IGLTF): GLTF.IGLTF {
  const isRead = (name: string): boolean => READ.some(({ EXTENSION_NAME }) => EXTENSION_NAME === name);
  const unknown = json.extensionsRequired?.find(
    (name) => !isRead(name) && name !== PHYSICS && name !== SHAPES && !ONLY_FOR_DRAWING.test(name),
  );
  if (unknown) throw new InputError(`glTF: it requires ${describe(unknown)}, which cannot be honoured`);
  const { asset, accessors, buffers, bufferViews, meshes, nodes, skins, extensionsUsed } = structuredClone(json);
  for (const { primitives } of meshes ?? []) for (const primitive of primitives) delete primitive.material;
  for (const node of nodes ?? []) delete node.camera;
  return {
    asset,
    accessors,
    buffers,
    bufferViews,
    meshes,
    nodes,
    skins,
    extensionsUsed: extensionsUsed?.filter(isRead),
  };
}

async function resourcesOf(
  { buffers = [] }: GLTF.IGLTF,
  given: Resources,
  binary?: Uint8Array,
): Promise<JSONDocument['resources']> {
  const found: Record<string, Uint8Array<ArrayBuffer>> = binary ? { '@glb.bin': new Uint8Array(binary) } : {};
  for (const { uri, byteLength } of buffers) {
    if (!uri || uri.startsWith('data:')) continue;
    const path = decodeURIComponent(uri);
    const bytes =
      typeof given === 'function' ? await given(path) : given[[path, uri].find((key) => Object.hasOwn(given, key))!];
    if (!bytes) throw new InputError(`glTF: it needs ${path}, which is not among its resources`);
    if (bytes.byteLength < byteLength)
      throw new InputError(`glTF: ${path} is cut short: it has ${bytes.byteLength} bytes, not ${byteLength}`);
    found[uri] = new Uint8Array(bytes as ArrayBuffer);
  }
  return found;
}

/** Each decoder is loaded only for a file that uses it. */
async function decodersFor(used: readonly string[] = []): Promise<Record<string, unknown>> {
  const decoders: Record<string, unknown> = {};
  if (used.includes(KHRDracoMeshCompression.EXTENSION_NAME)) {
    const [draco, { DECODER }] = await Promise.all([import('draco3dgltf'), import('../generated/draco.ts')]);
    const wasmBinary = Uint8Array.from(atob(DECODER), (character) => character.charCodeAt(0));
    decoders['draco3d.decoder'] = await draco.default.createDecoderModule({ wasmBinary });
  }
  if (used.includes(EXTMeshoptCompression.EXTENSION_NAME)) {
    const { MeshoptDecoder } = await import('meshoptimizer/decoder');
    await MeshoptDecoder.ready;
    decoders['meshopt.decoder'] = MeshoptDecoder;
  }
  return decoders;
}

export async function readContainer(
  bytes: Uint8Array,
  given: Resources,
): Promise<{ file: GltfFile; document: Document }> {
  const { text, binary } = chunksOf(bytes);
  try {
    const file: unknown = JSON.parse(new TextDecoder().decode(text));
    checkFile(file);
    if (!file.asset) throw new InputError('glTF: asset is missing, so this is not a glTF file');
    const json = geometryOf(file as unknown as GLTF.IGLTF);
    const io = new WebIO().setLogger(new Logger(Logger.Verbosity.SILENT)).registerExtensions(READ);
    io.registerDependencies(await decodersFor(json.extensionsUsed));
    return { file, document: await io.readJSON({ json, resources: await resourcesOf(json, given, binary) }) };
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    throw new InputError(`glTF: the file is damaged, or is not glTF: ${(cause as Error).message}`, { cause });
  }
}
