import type { Backend } from '../../backends/backend.ts';
import { Kind } from '../../generated/layout.ts';
import { MeshWord } from '../../kernels/shapes/storage/constants.ts';
import { ShapeCache } from '../../shapes/cache.ts';
import { partsOf } from '../../shapes/compound.ts';
import type { CentredShape, PreparedShape } from '../../shapes/core/prepared.ts';
import { isEdited, type EditedField } from '../../shapes/heightfields/edit.ts';
import { unitCube } from '../../shapes/hulls/prepare.ts';
import { cellsOf } from '../../shapes/meshes/cells.ts';
import { Regions, type Region } from '../core/regions.ts';
import { preparePages } from './pages.ts';

/** Shapes start on a cache line, so that a triangle, or a node and its sibling, takes only one. */
const LINE_ROWS = 4;
/** How many unused shapes stay cached, as queries and spawners tend to use them again. */
const MAX_IDLE = 32;

interface Stored extends Region {
  users: number;
  cells?: Region;
}

/** A heightfield is a grid already, and a scaled mesh uses its original's. */
const needsCells = ({ kind, source, original }: PreparedShape): boolean =>
  kind === Kind.mesh && source.type !== 'heightfield' && !original;

/** Keeps hulls and meshes in the `geometry` buffer, once each, for as long as they are used. */
export class Geometry {
  readonly shapeCache = new ShapeCache();
  private readonly backend: Backend;
  private readonly stored = new Map<CentredShape, Stored>();
  private readonly idle = new Set<PreparedShape>();
  private readonly withoutCells = new Set<PreparedShape>();
  private readonly rows = new Regions();
  private hasIdleEdits = false;

  constructor(backend: Backend) {
    this.backend = backend;
    this.upload(unitCube());
  }

  /** A stored shape's row, for `Body.data`. Shapes with no rows of their own get the unit cube's. */
  rowOf(shape: CentredShape): number {
    return shape.geometry ? this.stored.get(shape)!.first + (shape.dataRow ?? 0) : 0;
  }

  /** Makes sure that these shapes are stored. It may throw for lack of room, but changes nothing that a body has. */
  store(shapes: readonly PreparedShape[]): void {
    if (!shapes.some(({ geometry, children }) => geometry ?? children) && !this.mustEvict) return;
    const wanted = new Set(shapes);
    for (const shape of wanted) if (shape.children) for (const part of partsOf(shape)) wanted.add(part.shape);
    if (this.mustEvict) this.evictIdle(wanted);
    for (const shape of wanted) this.storeOne(shape);
  }

  /**
   * Makes room for the next version of a heightfield that one body has, and returns what stores it, which cannot throw.
   * It takes the old version's rows, unless others use those.
   */
  prepareEdit(old: PreparedShape, field: EditedField): () => void {
    const stored = this.stored.get(old)!;
    if (stored.users > 1) {
      this.store([field]);
      return () => {};
    }
    const writePages = preparePages(this.backend, stored.first, field.words);
    return () => {
      writePages();
      this.stored.delete(old);
      this.stored.set(field, { ...stored, users: 0 });
    };
  }

  /** Gives every mesh that a body has the grid that particles need. */
  addCells(): void {
    for (const shape of this.withoutCells) {
      const stored = this.stored.get(shape)!;
      stored.cells = this.upload(cellsOf(shape.geometry!));
      this.backend.write('geometry', 4 * stored.first + MeshWord.cells, Uint32Array.of(stored.cells.first));
      this.withoutCells.delete(shape);
    }
  }

  /** Changes a stored shape's reference count. */
  use(shape: PreparedShape, change: 1 | -1): void {
    const stored = shape.geometry && this.stored.get(shape);
    if (!stored) return;
    stored.users += change;
    if (stored.users === 0) this.idle.add(shape);
    else this.idle.delete(shape);
    this.hasIdleEdits ||= stored.users === 0 && isEdited(shape);
    if (needsCells(shape) && stored.users > 0 && !stored.cells) this.withoutCells.add(shape);
    else this.withoutCells.delete(shape);
  }

  private get mustEvict(): boolean {
    return this.idle.size > MAX_IDLE || this.hasIdleEdits;
  }

  private storeOne(shape: PreparedShape): void {
    if (!shape.geometry || this.stored.has(shape)) return;
    if (shape.original) this.storeOne(shape.original);
    this.stored.set(shape, { ...this.upload(this.wordsOf(shape)), users: 0 });
    this.idle.add(shape);
    if (shape.original) this.use(shape.original, 1);
  }

  private wordsOf(shape: PreparedShape): Uint32Array {
    const { geometry, original } = shape;
    if (isEdited(shape)) return new Uint32Array(shape.words.toArray().buffer);
    return original ? geometry!.with(MeshWord.original, this.rowOf(original)) : geometry!;
  }

  private upload(words: Uint32Array): Region {
    const region = this.rows.take(LINE_ROWS * Math.ceil(words.length / 4 / LINE_ROWS), (rows) =>
      this.backend.reserve('geometry', rows),
    );
    this.backend.write('geometry', 4 * region.first, words);
    return region;
  }

  private evictIdle(wanted: ReadonlySet<PreparedShape>): void {
    this.hasIdleEdits = false;
    // An edited field is large, and only a rollback could ask for it again.
    for (const shape of this.idle)
      if (!wanted.has(shape) && (this.idle.size > MAX_IDLE || isEdited(shape))) this.evict(shape);
  }

  private evict(shape: PreparedShape): void {
    const stored = this.stored.get(shape)!;
    this.rows.release(stored);
    if (stored.cells) this.rows.release(stored.cells);
    this.stored.delete(shape);
    this.idle.delete(shape);
    if (shape.original) this.use(shape.original, -1);
  }
}
