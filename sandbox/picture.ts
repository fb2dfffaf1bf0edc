import type { BodyDescription, Shape } from 'scree';
import { drawBodies, drawParticles, geometryOf, outlineOf, unitOf, type View } from 'scree/three';
import {
  DoubleSide,
  LineBasicMaterial,
  LineSegments,
  MeshLambertMaterial,
  MeshStandardMaterial,
  OctahedronGeometry,
  Vector3,
  type BufferGeometry,
} from 'three';
import type { Exhibit } from './exhibit.ts';
import type { Entry } from './gallery.ts';
import { paletteFor } from './palette.ts';
import { isSurface } from './shapes.ts';

const MATERIALS = {
  solid: new MeshStandardMaterial({ roughness: 0.5 }),
  surface: new MeshStandardMaterial({ roughness: 0.8, flatShading: true, side: DoubleSide }),
  glass: new MeshLambertMaterial({ transparent: true, opacity: 0.05, depthWrite: false }),
};
const DROP = new MeshLambertMaterial({ color: 0x4fb8ff, emissive: 0x14507a });
const WIRE = new LineBasicMaterial({ color: 0xaab6d6 });

type Finish = keyof typeof MATERIALS;

/** Bodies that differ only in size and colour. */
interface Batch {
  ids: number[];
  readonly geometry: BufferGeometry;
  view?: View;
}

/** A tall static wall would hide what it holds, so it is drawn as glass, and clicks pass through it. */
export function isGlass({ type, shape, sensor }: BodyDescription): boolean {
  if (sensor) return true;
  if (type !== 'static' || shape.type !== 'box') return false;
  const [x, y, z] = Array.from(shape.halfExtents);
  return y > 3 && y > 3 * Math.min(x, z);
}

function finishOf(body: BodyDescription): Finish {
  if (isGlass(body)) return 'glass';
  return isSurface(body.shape) ? 'surface' : 'solid';
}

/** Draws everything in a world, whatever is added to it. */
export class Picture {
  private readonly exhibit: Exhibit;
  private readonly colorOf: ReturnType<typeof paletteFor>;
  private readonly batches: Record<Finish, Map<unknown, Batch>> = {
    solid: new Map(),
    surface: new Map(),
    glass: new Map(),
  };
  private readonly views = new Set<View>();
  private revision = -1;

  constructor(exhibit: Exhibit, entry: Entry) {
    const { world, root } = (this.exhibit = exhibit);
    this.colorOf = paletteFor(world, entry);
    for (let handle = 1; world.hasParticles(handle); handle++) this.addParticles(handle);
    if (world.bounds) {
      const [min, max] = [world.bounds.min, world.bounds.max].map((corner) => new Vector3().fromArray(corner));
      const walls = new LineSegments(
        outlineOf({ type: 'box', halfExtents: max.clone().sub(min).divideScalar(2).toArray() }),
        WIRE,
      );
      walls.position.lerpVectors(min, max, 0.5);
      root.add(walls);
      exhibit.onEnd(() => walls.geometry.dispose());
    }
    exhibit.onEnd(() => {
      for (const view of this.views) view.dispose();
      for (const batches of Object.values(this.batches))
        for (const { geometry } of batches.values()) geometry.dispose();
    });
  }

  update(share: number): void {
    const { world } = this.exhibit;
    if (world.revision !== this.revision) this.sort();
    this.revision = world.revision;
    for (const view of this.views) view.update(share);
  }

  private sort(): void {
    const { world } = this.exhibit;
    for (const batches of Object.values(this.batches)) for (const batch of batches.values()) batch.ids = [];
    const fresh: [Batch, Finish][] = [];
    for (const id of world.bodiesIn()) {
      const body = world.getBody(id);
      const [finish, { key, shape }] = [finishOf(body), unitOf(body.shape)];
      const batches = this.batches[finish];
      if (!batches.has(key)) {
        batches.set(key, { ids: [], geometry: this.geometryOf(shape) });
        fresh.push([batches.get(key)!, finish]);
      }
      batches.get(key)!.ids.push(id);
    }
    for (const [batch, finish] of fresh) void this.exhibit.attempt(() => this.show(batch, finish));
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
    const { bodyCount } = this.exhibit.world;
    return geometryOf(shape, bodyCount > 10_000 ? 10 : bodyCount > 300 ? 16 : 32);
  }

  private async show(batch: Batch, finish: Finish): Promise<void> {
    const { world, stage } = this.exhibit;
    const view = await drawBodies(world, batch.geometry, MATERIALS[finish], {
      renderer: stage.renderer,
      bodies: () => batch.ids.filter((id) => world.hasBody(id)),
      scaleOf: (id) => unitOf(world.getBody(id).shape).scale,
      colorOf: (id) => (finish === 'glass' ? 0xb8ccff : this.colorOf(id, world.getBody(id))),
    });
    batch.view = this.adopt(view, finish !== 'glass');
  }

  private addParticles(handle: number): void {
    const { world, stage } = this.exhibit;
    const geometry = new OctahedronGeometry(Math.min(0.9 / Math.cbrt(world.particleCapacity(handle)), 0.08));
    this.exhibit.onEnd(() => geometry.dispose());
    void this.exhibit.attempt(async () =>
      this.adopt(await drawParticles(world, handle, geometry, DROP, { renderer: stage.renderer }), true),
    );
  }

  private adopt(view: View, hasShadows: boolean): View {
    view.castShadow = view.receiveShadow = hasShadows;
    this.views.add(view);
    this.exhibit.root.add(view);
    return view;
  }
}
