/** Puts the joints of one tree in the order in which they are eliminated, and gives each its `Place`. */
import { NONE } from '../../kernels/core/constants.ts';
import { MAX_LINKAGE, Place, PLACE_BITS } from '../../kernels/dynamics/joints/constants.ts';
import type { JointGraph } from './graph.ts';

export interface Tree {
  readonly bodies: Uint32Array;
  /** A body's joints that belong to the tree. */
  readonly jointsOf: (body: number) => number[];
  readonly isMotor: (joint: number) => boolean;
}

export interface TreeOrder {
  /** By joint, in order. */
  readonly places: Map<number, number>;
  /** The links that it needs, with its cuts' spare ones. */
  readonly length: number;
  readonly isLinkage: boolean;
}

/** From the leaves in, and then any cuts. It is rooted at its first anchor if it has one. */
export function orderOf(graph: JointGraph, { bodies, jointsOf, isMotor }: Tree): TreeOrder {
  const anchorsOf = (body: number): number[] => jointsOf(body).filter((joint) => graph.across(joint, body) === NONE);
  const anchored = bodies.filter((body) => anchorsOf(body).length > 0);
  const places = new Map<number, number>();
  const cuts = new Set<number>();
  const seen = new Set<number>();
  const take = (joint: number, kept: number): void =>
    void places.set(joint, graph.bodies[joint]![0] === kept ? Place.keepsA : 0);
  const visit = (body: number, entry: number): void => {
    seen.add(body);
    for (const joint of jointsOf(body)) {
      const other = graph.across(joint, body);
      if (joint === entry || other === NONE) continue;
      if (seen.has(other)) {
        cuts.add(joint);
        continue;
      }
      visit(other, joint);
      take(joint, body);
    }
    for (const joint of anchorsOf(body)) take(joint, body);
  };
  visit(anchored[0] ?? bodies[0], NONE);

  // Anchors on several bodies close loops through the world. They yield so that a taut bridge can sag, which a motor would fight.
  const count = places.size + cuts.size;
  const hasMotor = [...places.keys(), ...cuts].some(isMotor);
  const isLinkage = cuts.size > 0 || (anchored.length > 1 && hasMotor && count <= MAX_LINKAGE);
  const anchors = Array.from(anchored, anchorsOf).flat();
  const redundant = new Set(anchors.length > 1 && !(isLinkage && hasMotor) ? anchors : []);
  for (const [joint, side] of places)
    places.set(joint, side | (redundant.has(joint) ? Place.isRedundant : 0) | (isLinkage ? Place.inLinkage : 0));
  let length = count;
  for (const joint of cuts) {
    places.set(joint, Place.inLinkage | Place.isCut | (length << PLACE_BITS));
    length += count;
  }
  return { places, length, isLinkage };
}
