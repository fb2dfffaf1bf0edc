/**
 * A persistent radix trie of a compound's children, by number (Bagwell, "Ideal Hash Trees", 2001). A change copies one
 * path, so it takes logarithmic time, and snapshots can keep the old version. Each node sums its items afresh, so the
 * mass and bounds depend only on which children there are, and a removed child leaves no rounding behind.
 */
import { Kind } from '../generated/layout.ts';
import { add, AXES, byAxis, rotate, subtract, ZERO, type Pose, type Triple } from '../math/algebra.ts';
import { Solid } from './core/mass.ts';
import type { Box, Child, ChildTrie, Part, PreparedShape } from './core/prepared.ts';

const BITS = 3;
const WIDTH = 1 << BITS;

/** Children's numbers are below this. */
export const NUMBER_LIMIT = 1 << 30;

/** The half extents of a box that holds a box with these, once it is turned. */
export function turnedExtents(extents: Triple, { rotation }: Pose): Triple {
  const x = rotate(rotation, AXES[0]);
  const y = rotate(rotation, AXES[1]);
  const z = rotate(rotation, AXES[2]);
  return byAxis((at) => Math.abs(x[at]) * extents[0] + Math.abs(y[at]) * extents[1] + Math.abs(z[at]) * extents[2]);
}

export function boxOf({ kind, size, radius }: PreparedShape, pose: Pose): Box {
  const turned = turnedExtents(kind === Kind.capsule ? [size[0], size[1] + size[0], size[2]] : size, pose);
  const extents = byAxis((axis) => Math.min(turned[axis], radius));
  return { min: subtract(pose.position, extents), max: add(pose.position, extents) };
}

const NOTHING = new Solid(ZERO);

/** Sums about the heaviest piece, which keeps the moments precise far from the origin. */
function sumOf<Piece>(
  pieces: readonly Piece[],
  weightOf: (piece: Piece) => number,
  centreOf: (piece: Piece) => Triple,
  addTo: (sum: Solid, piece: Piece) => void,
): Solid {
  const weighty = pieces.filter((piece) => weightOf(piece) > 0);
  if (weighty.length === 0) return NOTHING;
  const sum = new Solid(centreOf(weighty.reduce((most, piece) => (weightOf(piece) > weightOf(most) ? piece : most))));
  for (const piece of weighty) addTo(sum, piece);
  return sum;
}

function sumOfParts(parts: readonly Part[], densityOf: (part: Part) => number): Solid {
  const massOf = (part: Part): number => densityOf(part) * part.shape.volume;
  return sumOf(
    parts,
    massOf,
    ({ pose }) => pose.position,
    (sum, part) => sum.addPiece(part.pose, massOf(part), part.shape.moments),
  );
}

/** Each solid counts as many times as its factor. */
export function sumOfSolids(solids: readonly (readonly [Solid, factor: number])[]): Solid {
  return sumOf(
    solids,
    ([solid, factor]) => solid.volume * factor,
    ([solid]) => solid.apex,
    (sum, [solid, factor]) => sum.addSolid(solid, factor),
  );
}

function unionOf(boxes: readonly Box[]): Box {
  return {
    min: byAxis((axis) => boxes.reduce((least, { min }) => Math.min(least, min[axis]), Infinity)),
    max: byAxis((axis) => boxes.reduce((most, { max }) => Math.max(most, max[axis]), -Infinity)),
  };
}

function leafOf(items: readonly (Child | undefined)[]): ChildTrie {
  const parts: Part[] = [];
  for (const child of items) for (const part of child?.parts ?? []) parts.push(part);
  return {
    ...unionOf(parts.map(({ box }) => box)),
    shift: 0,
    items,
    partCount: parts.length,
    volume: parts.reduce((sum, { shape }) => sum + shape.volume, 0),
    hasMesh: parts.some(({ shape }) => shape.kind === Kind.mesh),
    hasDensities: parts.some(({ material }) => material?.density !== undefined),
    hasMasks: parts.some(({ material }) => (material?.group ?? material?.mask) !== undefined),
    hasSensors: parts.some(({ material }) => material?.sensor !== undefined),
    own: sumOfParts(parts, ({ material }) => material?.density ?? 0),
    shared: sumOfParts(parts, ({ material }) => Number(material?.density === undefined)),
  };
}

function branchOf(shift: number, items: readonly (ChildTrie | undefined)[]): ChildTrie {
  const nodes = items.filter((node) => node !== undefined);
  if (nodes.length === 1) return { ...nodes[0], shift, items };
  return {
    ...unionOf(nodes),
    shift,
    items,
    partCount: nodes.reduce((sum, { partCount }) => sum + partCount, 0),
    volume: nodes.reduce((sum, { volume }) => sum + volume, 0),
    hasMesh: nodes.some(({ hasMesh }) => hasMesh),
    hasDensities: nodes.some(({ hasDensities }) => hasDensities),
    hasMasks: nodes.some(({ hasMasks }) => hasMasks),
    hasSensors: nodes.some(({ hasSensors }) => hasSensors),
    own: sumOfSolids(nodes.map(({ own }) => [own, 1])),
    shared: sumOfSolids(nodes.map(({ shared }) => [shared, 1])),
  };
}

function nodeOf(shift: number, items: ChildTrie['items']): ChildTrie | undefined {
  if (!items.some(Boolean)) return undefined;
  return shift === 0 ? leafOf(items as Child[]) : branchOf(shift, items as ChildTrie[]);
}

const placeOf = (number: number, shift: number): number => (number >>> shift) & (WIDTH - 1);

/** `children` are in order of number, and there is at least one. */
export function trieOf(children: readonly Child[]): ChildTrie {
  let level: [number, ChildTrie | Child][] = children.map((child) => [child.number, child]);
  for (let shift = 0; shift === 0 || level.at(-1)![0] > 0; shift += BITS) {
    const groups = new Map<number, (ChildTrie | Child)[]>();
    for (const [key, item] of level) {
      if (!groups.has(key >>> BITS)) groups.set(key >>> BITS, []);
      groups.get(key >>> BITS)![placeOf(key, 0)] = item;
    }
    level = Array.from(groups, ([key, items]) => [key, nodeOf(shift, items)!]);
  }
  return level[0][1] as ChildTrie;
}

export function childIn(trie: ChildTrie | undefined, number: number): Child | undefined {
  let node = trie && number >>> trie.shift < WIDTH ? trie : undefined;
  while (node?.shift) node = node.items[placeOf(number, node.shift)] as ChildTrie | undefined;
  return node?.items[placeOf(number, 0)] as Child | undefined;
}

/** A trie with this child, or with none, at a number. It is `undefined` if that leaves it empty. */
export function withChild(trie: ChildTrie, number: number, child: Child | undefined): ChildTrie | undefined {
  function changed(node: ChildTrie | undefined, shift: number): ChildTrie | undefined {
    const items = node?.items.slice() ?? [];
    const at = placeOf(number, shift);
    items[at] = shift === 0 ? child : changed(items[at] as ChildTrie | undefined, shift - BITS);
    return nodeOf(shift, items);
  }
  let root = trie;
  while (number >>> root.shift >= WIDTH) root = branchOf(root.shift + BITS, [root]);
  return changed(root, root.shift);
}

/** In order of number. */
export function childrenIn({ shift, items }: ChildTrie, found: Child[] = []): Child[] {
  for (const item of items) {
    if (item && shift > 0) childrenIn(item as ChildTrie, found);
    else if (item) found.push(item as Child);
  }
  return found;
}
