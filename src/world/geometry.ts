import type { Backend } from '../backends/backend.ts';
import { Catalogue } from '../shapes/catalogue.ts';
import { unitCube } from '../shapes/hull.ts';
import type { PreparedShape } from '../shapes/prepared.ts';
import { run } from '../step/commands.ts';

const ROWS_AN_UPLOAD = 2 ** 18;
/** Shapes that no body has are kept a while, as queries and spawners tend to use them again. */
const MAX_IDLE = 32;

interface Region {
  readonly first: number;
  readonly rows: number;
}

interface Stored extends Region {
  users: number;
}

/** Keeps hulls and meshes in the `geometry` buffer, once each, for as long as they are used. */
export class Geometry {
  readonly catalogue = new Catalogue();
  private readonly backend: Backend;
  private readonly stored = new Map<PreparedShape, Stored>();
  private readonly idle = new Set<PreparedShape>();
  /** In order of address; the last reaches to infinity. */
  private free: Region[] = [{ first: 0, rows: Infinity }];

  constructor(backend: Backend) {
    this.backend = backend;
    this.upload(unitCube());
  }

  /** A stored shape's first row. Shapes with no rows of their own get the unit cube's. */
  rowOf(shape: PreparedShape): number {
    return shape.geometry ? this.stored.get(shape)!.first : 0;
  }

  /** Makes sure that these shapes are stored. It may throw for lack of room, but changes nothing that a body has. */
  store(shapes: Iterable<PreparedShape>): void {
    for (const shape of this.idle) if (this.idle.size > MAX_IDLE) this.evict(shape);
    for (const shape of shapes) this.storeOne(shape);
  }

  /** Counts a body that takes up a stored shape, or with -1, gives it up. */
  use(shape: PreparedShape, change: 1 | -1): void {
    const stored = this.stored.get(shape);
    if (!stored) return;
    stored.users += change;
    if (stored.users === 0) this.idle.add(shape);
    else this.idle.delete(shape);
  }

  private storeOne(shape: PreparedShape): void {
    if ((!shape.geometry && !shape.parts) || this.stored.has(shape)) return;
    for (const part of shape.parts ?? []) this.storeOne(part.shape);
    this.stored.set(shape, { ...(shape.geometry ? this.upload(shape.geometry) : { first: 0, rows: 0 }), users: 0 });
    this.idle.add(shape);
    for (const part of shape.parts ?? []) this.use(part.shape, 1);
  }

  private upload(words: Uint32Array): Region {
    const { backend, free } = this;
    const rows = words.length / 4;
    const at = free.findIndex((region) => region.rows >= rows);
    const { first } = free[at];
    backend.reserve('geometry', first + rows);
    backend.reserve('newGeometry', Math.min(rows, ROWS_AN_UPLOAD));
    free[at] = { first: first + rows, rows: free[at].rows - rows };
    for (let done = 0; done < rows; done += ROWS_AN_UPLOAD) {
      const count = Math.min(rows - done, ROWS_AN_UPLOAD);
      const newGeometry = new Uint8Array(words.buffer, 16 * done, 16 * count);
      backend.run({ uploads: { newGeometry }, commands: [run('storeGeometry', count, first + done)] });
    }
    return { first, rows };
  }

  private evict(shape: PreparedShape): void {
    const merged: Region[] = [];
    for (const { first, rows } of [...this.free, this.stored.get(shape)!].toSorted((p, q) => p.first - q.first)) {
      const last = merged.at(-1);
      if (last && last.first + last.rows === first)
        merged[merged.length - 1] = { first: last.first, rows: last.rows + rows };
      else if (rows > 0) merged.push({ first, rows });
    }
    this.free = merged;
    this.stored.delete(shape);
    this.idle.delete(shape);
    for (const part of shape.parts ?? []) this.use(part.shape, -1);
  }
}
