/** Finds which joints near a body lie on loops of dynamic bodies. */
import { NONE } from '../../kernels/core/constants.ts';
import type { JointGraph } from './graph.ts';

/** The most joints that a search takes, besides new ones. It bounds the cost of an edit to a large structure. */
const REACH = 512;

export interface Neighbourhood {
  /** Those whose joints were all followed. */
  readonly bodies: readonly number[];
  /** Each joint between two dynamic bodies, and whether it lies on a loop among these joints. */
  readonly joints: ReadonlyMap<number, boolean>;
  /** Whether no other body is joined to them. */
  readonly isWhole: boolean;
}

interface Visit {
  readonly depth: number;
  /** By which it was reached. */
  readonly joint: number;
  readonly parent: Visit | undefined;
  /** An ancestor, if all the joints on the way there are known to lie on loops. */
  above?: Visit;
}

function topOf(start: Visit): Visit {
  let top = start;
  while (top.above) top = top.above;
  for (let visit = start; visit !== top;) [visit.above, visit] = [top, visit.above!];
  return top;
}

/** A breadth-first search. A joint that it does not need closes a loop, which runs through its ends' common ancestor. */
export function neighbourhoodOf(graph: JointGraph, start: number, isNew: (joint: number) => boolean): Neighbourhood {
  const visits = new Map<number, Visit>([[start, { depth: 0, joint: NONE, parent: undefined }]]);
  const joints = new Map<number, boolean>();
  const bodies: number[] = [];
  let old = 0;
  for (const [body, visit] of visits) {
    if (old > REACH) break;
    bodies.push(body);
    for (const joint of graph.jointsOf(body)) {
      const other = graph.across(joint, body);
      if (other === NONE || joints.has(joint)) continue;
      const met = visits.get(other);
      joints.set(joint, met !== undefined);
      if (!isNew(joint)) old++;
      if (!met) visits.set(other, { depth: visit.depth + 1, joint, parent: visit });
      for (let [p, q] = [topOf(visit), topOf(met ?? visit)]; p !== q; p = topOf(p)) {
        if (p.depth < q.depth) [p, q] = [q, p];
        joints.set(p.joint, true);
        p.above = p.parent;
      }
    }
  }
  return { bodies, joints, isWhole: bodies.length === visits.size };
}
