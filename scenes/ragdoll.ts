/** A ragdoll of 13 parts and 73 kg, 1.8 m tall. This file needs only Scree's types, so it can be copied into a game. */
import type { BodyJointOptions, BodyOptions, Shape } from '../src/index.ts';

type Joint = Omit<BodyJointOptions, 'a' | 'b'> & { readonly anchor: number[] };

interface Part {
  readonly shape: Shape;
  readonly mass: number;
  readonly at: number[];
  /** The earlier part that it is joined to, and how. */
  readonly parent?: number;
  readonly joint?: Joint;
}

const limb = (radius: number, halfHeight: number): Shape => ({ type: 'capsule', radius, halfHeight });
const block = (...halfExtents: number[]): Shape => ({ type: 'box', halfExtents });

function ball(anchor: number[], swing: number | number[], twist: number): Joint {
  return { type: 'ball', anchor, axis: [0, 1, 0], swing, limits: [-twist, twist] };
}

function hinge(anchor: number[], limits: number[]): Joint {
  return { type: 'hinge', anchor, axis: [1, 0, 0], limits };
}

/** An upper arm, a forearm, a thigh, a shin and a foot, which are the parts from `first` on. */
function sideOf(sign: number, first: number): Part[] {
  const [arm, leg] = [0.25 * sign, 0.1 * sign];
  return [
    { shape: limb(0.05, 0.1), mass: 2.2, at: [arm, 1.36, 0], parent: 1, joint: ball([arm, 1.5, 0], 2, 1) },
    { shape: limb(0.045, 0.11), mass: 1.8, at: [arm, 1.05, 0], parent: first, joint: hinge([arm, 1.21, 0], [-2.3, 0]) },
    { shape: limb(0.07, 0.14), mass: 8, at: [leg, 0.7, 0], parent: 0, joint: ball([leg, 0.92, 0], [1.4, 0.7], 0.4) },
    {
      shape: limb(0.055, 0.135),
      mass: 3.5,
      at: [leg, 0.29, 0],
      parent: first + 2,
      joint: hinge([leg, 0.48, 0], [0, 2.3]),
    },
    {
      shape: block(0.055, 0.04, 0.13),
      mass: 1.5,
      at: [leg, 0.04, 0.03],
      parent: first + 3,
      joint: ball([leg, 0.09, 0], [0.7, 0.3], 0.3),
    },
  ];
}

/** The pelvis, the chest, the head, and then each side. It stands on y = 0 with its arms down, and faces +z. */
const PARTS: readonly Part[] = [
  { shape: block(0.17, 0.1, 0.1), mass: 11, at: [0, 1.02, 0] },
  { shape: block(0.18, 0.2, 0.11), mass: 23, at: [0, 1.34, 0], parent: 0, joint: ball([0, 1.13, 0], [0.6, 0.3], 0.4) },
  { shape: { type: 'sphere', radius: 0.12 }, mass: 5, at: [0, 1.68, 0], parent: 1, joint: ball([0, 1.56, 0], 0.6, 1) },
  ...sideOf(-1, 3),
  ...sideOf(1, 8),
];

export const RAGDOLL_PARTS = PARTS.length;

const placed = (point: number[], origin: ArrayLike<number>): number[] => point.map((part, axis) => part + origin[axis]);

export function ragdollBodies(origin: ArrayLike<number>): BodyOptions[] {
  return PARTS.map(({ shape, mass, at }) => ({ shape, mass, position: placed(at, origin) }));
}

/** `ids` are those of its bodies, or in a scene, their places. */
export function ragdollJoints(origin: ArrayLike<number>, ids: ArrayLike<number>): BodyJointOptions[] {
  return PARTS.flatMap(({ parent, joint }, part) =>
    joint ? { ...joint, a: ids[parent!], b: ids[part], anchor: placed(joint.anchor, origin) } : [],
  );
}
