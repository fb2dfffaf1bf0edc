import type { Backend, Command, Job } from '../../backends/backend.ts';
import { Params, Query } from '../../generated/layout.ts';
import { Flag } from '../../kernels/constants.ts';
import { tripleAt, unit, type Triple } from '../../shapes/algebra.ts';
import type { Vector } from '../../shapes/shape.ts';
import { indexCommands } from '../../step/queries.ts';
import type { Bodies } from '../bodies.ts';
import type { Filter } from '../options.ts';
import { Records } from '../records.ts';
import type { Stepper } from '../stepper.ts';

/** Further than anything that a world can hold. */
const ENDLESS = 1e13;

export interface Question extends Filter {
  readonly direction?: Vector;
  readonly maxDistance?: number;
  readonly anyHit?: boolean;
  readonly ignoresEach?: boolean;
}

export function directionOf(vector: Vector): Triple {
  const largest = Math.max(Math.abs(vector[0]), Math.abs(vector[1]), Math.abs(vector[2]));
  return unit(tripleAt(Array.from(vector, (part) => part / largest)));
}

/** What every query needs of a world whose writes have been sent. */
export class QueryContext {
  readonly backend: Backend;
  readonly bodies: Bodies;
  private readonly stepper: Stepper;
  private readonly params = new Records(Params.words);
  /** The numbers of steps and of edits when the queries' grid was last filled. */
  private indexedAt = -1;

  constructor(backend: Backend, bodies: Bodies, stepper: Stepper) {
    this.backend = backend;
    this.bodies = bodies;
    this.stepper = stepper;
  }

  /** A job that asks a question. If it `looksAtBodies`, it first brings the grid up to date. */
  job(where: string, question: Question, looksAtBodies: boolean, { uploads, commands }: Job): Job {
    const { params, bodies, stepper } = this;
    const { direction, maxDistance = ENDLESS, ignore, mask = 0xffffffff, types } = question;
    if (ignore !== undefined) bodies.ids.slotOf(where, ignore, 'ignore');
    params.words.set(stepper.paramsFor(bodies).words);
    params.setVector(Params.query + Query.direction, direction ? directionOf(direction) : [0, 1, 0]);
    params.floats[Params.query + Query.maxDistance] = Math.min(maxDistance, ENDLESS);
    params.words[Params.query + Query.ignored] = ignore ?? 0;
    params.words[Params.query + Query.mask] = mask;
    params.words[Params.query + Query.types] = types?.reduce((flags, type) => flags | Flag[type], 0) ?? Flag.anyType;
    params.words[Params.query + Query.sensors] = Number(question.sensors ?? false);
    params.words[Params.query + Query.any] = Number(question.anyHit ?? false);
    params.words[Params.query + Query.ignoresEach] = Number(question.ignoresEach ?? false);
    return {
      uploads: { ...uploads, params: params.bytes() },
      commands: [...(looksAtBodies ? this.index() : []), ...commands],
    };
  }

  private index(): Command[] {
    const now = this.stepper.steps + this.bodies.edits.sent;
    const isFresh = this.indexedAt === now;
    this.indexedAt = now;
    return isFresh ? [] : indexCommands(this.bodies.history.kinds);
  }
}
