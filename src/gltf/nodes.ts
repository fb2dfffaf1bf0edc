/** A file's tree of nodes. */
import { InputError } from '../input/error.ts';
import { describe } from '../input/values.ts';
import { affineOf, chained, determinantOf, placed, type Affine } from '../math/affine.ts';
import { IDENTITY, rotationOf, tripleAt, ZERO } from '../math/algebra.ts';
import { itemAt, PHYSICS, type GltfFile, type NodePhysics } from './schema.ts';

export interface Node {
  readonly index: number;
  /** For errors. */
  readonly label: string;
  readonly physics: NodePhysics;
  readonly mesh: number | undefined;
  readonly local: Affine;
  readonly children: Node[];
  parent: Node | undefined;
  world: Affine;
}

/** Puts a node's name in the errors of what is done for it. */
export function forNode<T>({ label }: Node, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof InputError) || error.message.startsWith('glTF: ')) throw error;
    throw new InputError(`glTF: ${label}: ${error.message}`);
  }
}

/** A node and all below it, parents first, but for the branches that `enters` refuses. */
export function descendantsOf(root: Node, enters: (node: Node) => boolean = () => true): Node[] {
  const found = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    found.push(node);
    for (const child of node.children.toReversed()) if (enters(child)) pending.push(child);
  }
  return found;
}

/** `root` places the whole file in the world. */
export function nodesOf(file: GltfFile, root: Affine): Node[] {
  const nodes = (file.nodes ?? []).map(
    ({ name, mesh, matrix, translation = ZERO, rotation = IDENTITY, scale, extensions }, index): Node => ({
      index,
      label: `nodes[${index}]${name ? ` ${describe(name)}` : ''}`,
      physics: extensions?.[PHYSICS] ?? {},
      mesh,
      local: matrix
        ? affineOf(matrix)
        : placed({ position: tripleAt(translation), rotation: rotationOf(rotation) }, scale),
      children: [],
      parent: undefined,
      world: root,
    }),
  );
  for (const node of nodes) {
    for (const index of file.nodes![node.index].children ?? []) {
      const child = forNode(node, () => itemAt(nodes, index, 'node'));
      if (child.parent) throw new InputError(`glTF: ${child.label} has two parents`);
      child.parent = node;
      node.children.push(child);
    }
  }
  const reached = nodes.filter(({ parent }) => !parent).flatMap((top) => descendantsOf(top));
  if (reached.length < nodes.length) throw new InputError('glTF: its nodes make a cycle');
  for (const node of reached) node.world = chained(node.parent?.world ?? root, node.local);
  return nodes;
}

/** Those of the file's scene. A node whose scale is 0 on all axes is switched off, with all below it. */
export function activeNodesOf(file: GltfFile, nodes: readonly Node[]): Node[] {
  const scene = file.scenes?.[file.scene ?? 0];
  const tops = scene ? (scene.nodes ?? []).map((index) => nodes[index]) : nodes.filter(({ parent }) => !parent);
  if (tops.includes(undefined as never)) throw new InputError('glTF: its scene names a node that is not there');
  const isOn = ({ local }: Node): boolean => local.axes.flat().some((part) => part !== 0);
  return [...new Set(tops.filter(isOn).flatMap((top) => descendantsOf(top, isOn)))];
}

export function checkSolid({ world }: Node): void {
  if (determinantOf(world) === 0) throw new InputError('its scale is 0 on some axis, but not on all');
}
