import type { Backend, Job } from '../../backends/backend.ts';
import { Params, Query } from '../../generated/layout.ts';
import { Flag } from '../../kernels/core/constants.ts';
import { directionOf } from '../../math/algebra.ts';
import type { Filter } from '../../options/queries.ts';
import { queryGridCommands } from '../../pipeline/queries.ts';
import type { Vector } from '../../shapes/core/shape.ts';
import type { Bodies } from '../bodies/bodies.ts';
import { Records } from '../core/records.ts';
import type { Stepper } from '../step/stepper.ts';

/** Further than anything that a world can hold. */
const MAX_DISTANCE = 1e13;

export interface QueryParams extends Filter {
  readonly direction?: Vector;
  readonly maxDistance?: number;
  readonly anyHit?: boolean;
  /** Whether a cast may skip everything beyond its first hit. */
  readonly firstOnly?: boolean;
  /** Whether `readSlots` has a body to ignore for each ray. */
  readonly ignores?: unknown;
  /** Whether `rays` ends with a remainder for each origin. */
  readonly hasRemainders?: boolean;
}

/** State shared by all queries. Queued edits must be flushed before it is used. */
export class QueryContext {
  readonly backend: Backend;
  readonly bodies: Bodies;
  private readonly stepper: Stepper;
  private readonly params = new Records(Params.words);
  private readonly paramBytes = this.params.bytes();
  /** The step count plus the edit count when the query grid was last filled. */
  private gridVersion = -1;
  private isPredicted = false;

  constructor(backend: Backend, bodies: Bodies, stepper: Stepper) {
    this.backend = backend;
    this.bodies = bodies;
    this.stepper = stepper;
  }

  /** Adds a query's parameters to a job. With `needsGrid`, the job first refills the query grid if it is stale. Predicted bounds serve any query. */
  job(where: string, query: QueryParams, needsGrid: boolean | 'predicted', { uploads, commands }: Job): Job {
    const { params, bodies, stepper } = this;
    const { direction, maxDistance = MAX_DISTANCE, ignore, mask = 0xffffffff, types } = query;
    if (ignore !== undefined) bodies.ids.slotOf(where, ignore, 'ignore');
    params.words.set(stepper.paramsFor(bodies).words);
    if (direction) params.setVector(Params.query + Query.direction, directionOf(direction));
    else params.floats[Params.query + Query.direction + 1] = 1;
    params.floats[Params.query + Query.maxDistance] = Math.min(maxDistance, MAX_DISTANCE);
    params.words[Params.query + Query.ignored] = ignore ?? 0;
    params.words[Params.query + Query.mask] = mask;
    params.words[Params.query + Query.types] = types?.reduce((flags, type) => flags | Flag[type], 0) ?? Flag.anyType;
    params.words[Params.query + Query.sensors] = Number(query.sensors ?? false);
    params.words[Params.query + Query.firstOnly] = Number(query.firstOnly ?? false);
    params.words[Params.query + Query.any] = Number(query.anyHit ?? false);
    params.words[Params.query + Query.ignoresEach] = Number(query.ignores !== undefined);
    params.words[Params.query + Query.hasRemainders] = Number(query.hasRemainders ?? false);
    (uploads as Record<string, Uint8Array>).params = this.paramBytes;
    const bounds = needsGrid === 'predicted' ? needsGrid : 'current';
    const isStale = needsGrid && this.checkGridStale(bounds === 'predicted');
    return {
      uploads,
      commands: isStale ? [...queryGridCommands(bodies.history.kinds, bounds), ...commands] : commands,
    };
  }

  /** For when bodies have changed by other means than steps and edits. */
  invalidate(): void {
    this.gridVersion = -1;
  }

  /** Also records the grid as current, so the caller must refill it if this returns true. */
  private checkGridStale(needsPredicted: boolean): boolean {
    const now = this.stepper.steps + this.bodies.edits.sent;
    if (this.gridVersion === now && (this.isPredicted || !needsPredicted)) return false;
    this.gridVersion = now;
    this.isPredicted = needsPredicted;
    return true;
  }
}
