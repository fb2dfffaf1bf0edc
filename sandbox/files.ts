/** Saves the scene, and loads files that are opened or dropped. */
import { MAX_SCENE_BYTES, parseScene, type Scene } from 'scree';
import { FIRST_SCENE, type App } from './app.ts';
import { MODEL_NAME, ROLES, shapeFrom } from './models.ts';
import { showError, element, make, showMessage } from './page.ts';

export async function save({ world, file, params }: App): Promise<void> {
  const blob = new Blob([JSON.stringify(await world!.toScene())], { type: 'application/json' });
  const link = Object.assign(make('a'), {
    href: URL.createObjectURL(blob),
    download: `${file?.name.replace(/\.\w+$/, '') ?? params.scene ?? FIRST_SCENE}.json`,
  });
  link.click();
  URL.revokeObjectURL(link.href);
}

async function addModel(app: App, file: File, others: readonly File[]): Promise<void> {
  const role = element<HTMLSelectElement>('role').value;
  const { shape, factor } = await shapeFrom(file, others, role, app.viewport.extent.radius * ROLES[role].share);
  if (!app.simulation) throw new Error('models go into a scene, not the lab');
  await app.simulation.inspector.drop(shape);
  showMessage(`${file.name}: added as ${ROLES[role].words}${factor === 1 ? '' : `, scaled by ${factor}`}`);
}

/** A glTF file that has physics is a scene, and any other is a model. */
async function sceneIn(file: File, others: readonly File[]): Promise<Scene | undefined> {
  if (/\.json$/i.test(file.name)) return parseScene(new Uint8Array(await file.arrayBuffer()));
  if (!/\.gl(b|tf)$/i.test(file.name) || !(await file.text()).includes('"KHR_physics_rigid_bodies"')) return undefined;
  const { parseGltf } = await import('scree/gltf');
  const resources = (path: string): Promise<ArrayBuffer> | undefined =>
    others.find(({ name }) => name === path.split(/[\\/]/).at(-1))?.arrayBuffer();
  return parseGltf(await file.arrayBuffer(), { resources });
}

/** A scene is opened first, and models are added to it. Other files may be parts of those models. */
export async function openFiles(app: App, files: readonly File[]): Promise<void> {
  const scene = files.find(({ name }) => /\.json$/i.test(name));
  const models = files.filter(({ name }) => MODEL_NAME.test(name));
  if (!scene && models.length === 0 && files.length > 0)
    return showError('the sandbox takes scenes (.json) and models (.obj, .stl, .glb, .gltf)', files[0].name);
  for (const file of [...(scene ? [scene] : []), ...models]) {
    try {
      if (file.size > MAX_SCENE_BYTES) throw new Error(`it has more than ${MAX_SCENE_BYTES} bytes`);
      const opened = await sceneIn(file, files);
      if (!opened) await addModel(app, file, files);
      else
        await app.show(
          { backend: app.params.backend },
          { name: file.name, scenario: { scene: opened, settleSteps: 0 } },
        );
    } catch (error) {
      return showError(error, file.name);
    }
  }
}
