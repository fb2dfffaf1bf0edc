import type { BodyDescription, Shape } from 'scree';
import { drawBodies, drawParticles, drawWheels, geometryOf, outlineOf, unitOf, type View } from 'scree/three';
import {
  CylinderGeometry,
  DoubleSide,
  LineBasicMaterial,
  LineSegments,
  MeshLambertMaterial,
  MeshStandardMaterial,
  OctahedronGeometry,
  Vector3,
  type BufferGeometry,
} from 'three';
import type { Sample } from './sample.ts';
import type { GalleryEntry } from './gallery.ts';
import { paletteFor } from './palette.ts';
import { isSurface } from './shapes.ts';

const MATERIALS = {
  solid: new MeshStandardMaterial({ roughness: 0.5 }),
  surface: new MeshStandardMaterial({ roughness: 0.8, flatShading: true, side: DoubleSide }),
  glass: new MeshLambertMaterial({ transparent: true, opacity: 0.05, depthWrite: false }),
  water: new MeshStandardMaterial({
    color: 0x2f8fd0,
    roughness: 0.3,
    transparent: true,
    opacity: 0.6,
    depthWrite: false,
  }),
};
const PARTICLE_MATERIAL = new MeshLambertMaterial({ color: 0x4fb8ff, emissive: 0x14507a });
const WHEEL_MATERIAL = new MeshStandardMaterial({ color: 0x22252c, roughness: 0.7, flatShading: true });
const BOUNDS_MATERIAL = new LineBasicMaterial({ color: 0xaab6d6 });

type MaterialKind = keyof typeof MATERIALS;

/** Bodies that differ only in size and colour. */
interface Batch {
  ids: number[];
  readonly geometry: BufferGeometry;
  view?: View;
}

/** Sensors and tall static walls would hide what is inside, so they are drawn transparent and are not picked. */
export function isTransparent({ type, shape, sensor }: BodyDescription): boolean {
  if (sensor) return true;
  if (type !== 'static' || shape.type !== 'box') return false;
  const [x, y, z] = Array.from(shape.halfExtents);
  return y > 3 && y > 3 * Math.min(x, z);
}

function materialKindOf(body: BodyDescription): MaterialKind {
  if (isTransparent(body)) return body.fluid ? 'water' : 'glass';
  return isSurface(body.shape) ? 'surface' : 'solid';
}

/** Draws everything in a world, whatever is added to it. */
export class WorldRenderer {
  private readonly sample: Sample;
  private readonly colorOf: ReturnType<typeof paletteFor>;
  private readonly batches: Record<MaterialKind, Map<unknown, Batch>> = {
    solid: new Map(),
    surface: new Map(),
    glass: new Map(),
    water: new Map(),
  };
  private readonly views = new Set<View>();
  private revision = -1;

  constructor(sample: Sample, entry: GalleryEntry) {
    const { world, root } = (this.sample = sample);
    this.colorOf = paletteFor(world, entry);
    for (let handle = 1; world.hasParticles(handle); handle++) this.addParticles(handle);
    if (world.vehicleIds().length > 0) this.addWheels();
    if (world.bounds) {
      const [min, max] = [world.bounds.min, world.bounds.max].map((corner) => new Vector3().fromArray(corner));
      const walls = new LineSegments(
        outlineOf({ type: 'box', halfExtents: max.clone().sub(min).divideScalar(2).toArray() }),
        BOUNDS_MATERIAL,
      );
      walls.position.lerpVectors(min, max, 0.5);
      root.add(walls);
      sample.onDispose(() => walls.geometry.dispose());
    }
    sample.onDispose(() => {
      for (const view of this.views) view.dispose();
      for (const batches of Object.values(this.batches))
        for (const { geometry } of batches.values()) geometry.dispose();
    });
  }

  update(share: number): void {
    const { world } = this.sample;
    if (world.revision !== this.revision) this.rebuildBatches();
    this.revision = world.revision;
    for (const view of this.views) view.update(share);
  }

  private rebuildBatches(): void {
    const { world } = this.sample;
    for (const batches of Object.values(this.batches)) for (const batch of batches.values()) batch.ids = [];
    const added: [Batch, MaterialKind][] = [];
    for (const id of world.bodiesIn()) {
      const body = world.getBody(id);
      const [kind, { key, shape }] = [materialKindOf(body), unitOf(body.shape)];
      const batches = this.batches[kind];
      if (!batches.has(key)) {
        batches.set(key, { ids: [], geometry: this.geometryOf(shape) });
        added.push([batches.get(key)!, kind]);
      }
      batches.get(key)!.ids.push(id);
    }
    for (const [batch, kind] of added) void this.sample.runTask(() => this.show(batch, kind));
    for (const batches of Object.values(this.batches)) {
      for (const [key, { ids, view, geometry }] of batches) {
        if (ids.length > 0 || !view) continue;
        batches.delete(key);
        this.views.delete(view);
        view.removeFromParent().dispose();
        geometry.dispose();
      }
    }
  }

  private geometryOf(shape: Shape): BufferGeometry {
    const { bodyCount } = this.sample.world;
    return geometryOf(shape, bodyCount > 10_000 ? 10 : bodyCount > 300 ? 16 : 32);
  }

  private async show(batch: Batch, kind: MaterialKind): Promise<void> {
    const { world, viewport } = this.sample;
    const view = await drawBodies(world, batch.geometry, MATERIALS[kind], {
      renderer: viewport.renderer,
      bodies: () => batch.ids.filter((id) => world.hasBody(id)),
      scaleOf: (id) => unitOf(world.getBody(id).shape).scale,
      colorOf: (id) => (MATERIALS[kind].transparent ? 0xb8ccff : this.colorOf(id, world.getBody(id))),
    });
    batch.view = this.addView(view, !MATERIALS[kind].transparent);
  }

  private addParticles(handle: number): void {
    const { world, viewport } = this.sample;
    const geometry = new OctahedronGeometry(Math.min(0.9 / Math.cbrt(world.particleCapacity(handle)), 0.08));
    this.sample.onDispose(() => geometry.dispose());
    void this.sample.runTask(async () =>
      this.addView(
        await drawParticles(world, handle, geometry, PARTICLE_MATERIAL, { renderer: viewport.renderer }),
        true,
      ),
    );
  }

  private addWheels(): void {
    const { world, viewport } = this.sample;
    const geometry = new CylinderGeometry(1, 1, 0.7, 12).rotateZ(Math.PI / 2);
    this.sample.onDispose(() => geometry.dispose());
    void this.sample.runTask(async () =>
      this.addView(await drawWheels(world, geometry, WHEEL_MATERIAL, { renderer: viewport.renderer }), true),
    );
  }

  private addView(view: View, hasShadows: boolean): View {
    view.castShadow = view.receiveShadow = hasShadows;
    this.views.add(view);
    this.sample.root.add(view);
    return view;
  }
}
