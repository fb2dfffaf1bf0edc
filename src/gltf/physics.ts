/** A file's physics as a scene, whatever has read its meshes. */
import { createWorld, type BodyOptions, type JointOptions, type MassProperties, type Scene } from '../index.ts';
import { InputError } from '../input/error.ts';
import { check } from '../input/schema.ts';
import { UNCHANGED, type Affine } from '../math/affine.ts';
import { compose, cross, dot, invert, rotate, rotationOf, subtract, tripleAt, type Triple } from '../math/algebra.ts';
import { bodyOptions } from '../options/bodies.ts';
import { BodyMaker, type Meshes } from './bodies.ts';
import { jointsOf, type MassAlong } from './joints.ts';
import { activeNodesOf, checkSolid, descendantsOf, forNode, nodesOf, type Node } from './nodes.ts';
import { itemAt, PHYSICS, type GltfFile } from './schema.ts';

export interface GltfPhysics {
  readonly scene: Scene;
  /** The index of each body's node. Static bodies that only hold a joint's end come last, and have none. */
  readonly nodes: readonly number[];
}

function nearest(start: Node, test: (node: Node) => unknown): Node | undefined {
  let node: Node | undefined = start;
  while (node && !test(node)) node = node.parent;
  return node;
}

function addBodies(maker: BodyMaker, nodes: readonly Node[], active: readonly Node[]): void {
  const isActive = new Set(active);
  const partsOf = (node: Node): Node[] =>
    (node.physics.trigger?.nodes ?? []).map((index) => itemAt(nodes, index, 'node'));
  const inCompounds = new Set(active.flatMap((node) => forNode(node, () => partsOf(node))));
  const hasPhysics = nodes.some(
    ({ physics }) => physics.motion ?? physics.collider ?? physics.trigger ?? physics.joint,
  );
  for (const node of active) {
    forNode(node, () => {
      if (!hasPhysics) return maker.addScenery(node);
      const members = (): Node[] => descendantsOf(node, (child) => isActive.has(child) && !child.physics.motion);
      if (partsOf(node).some((part) => !part.physics.trigger || !members().includes(part)))
        throw new InputError("its trigger's nodes must be triggers below it, with no motion of their own");
      if (node.physics.motion) return maker.addMoving(node, members());
      if (nearest(node, ({ physics }) => physics.motion)) return undefined;
      if (node.physics.collider) maker.addStatic(node, 'collider', [node]);
      if (node.physics.trigger && !inCompounds.has(node)) {
        const triggers = new Set([node]);
        for (const trigger of triggers) for (const part of partsOf(trigger)) triggers.add(part);
        maker.addStatic(node, 'trigger', [...triggers]);
      }
      return undefined;
    });
  }
  maker.bodies.forEach((body, at) => forNode(maker.owners[at], () => check('its body', bodyOptions, body)));
}

/** One over the mass that a body has along a direction, or the inertia that it has about an axis through a point. */
function inverseMassOf(
  body: BodyOptions,
  { mass, center, moments, rotation }: MassProperties,
  direction: Triple,
  pivot?: Triple,
): number {
  if (!pivot) return 1 / mass;
  const pose = { position: tripleAt(body.position!), rotation: rotationOf(body.rotation!) };
  const centre = compose(pose, { position: tripleAt(center), rotation: rotationOf(rotation) });
  const lever = cross(subtract(centre.position, pivot), direction);
  const terms = rotate(invert(centre).rotation, direction).map((part, axis) => part && part * part * moments[axis]);
  return 1 / (terms[0] + terms[1] + terms[2] + (dot(lever, lever) && mass * dot(lever, lever)));
}

async function massesOf(bodies: readonly BodyOptions[]): Promise<(MassProperties | undefined)[]> {
  const world = await createWorld({ backend: 'cpu', threads: 1 });
  try {
    return bodies.map((body) => (body.type === 'dynamic' ? world.getMassProperties(world.addBody(body)) : undefined));
  } finally {
    world.dispose();
  }
}

/** `root` places the whole file in the world. */
export async function physicsOf(file: GltfFile, meshes: Meshes, root: Affine = UNCHANGED): Promise<GltfPhysics> {
  const nodes = nodesOf(file, root);
  const active = activeNodesOf(file, nodes);
  const maker = new BodyMaker(file, nodes, meshes);
  addBodies(maker, nodes, active);
  const { bodies, owners } = maker;
  const described = file.extensions?.[PHYSICS]?.physicsJoints;
  const needsMasses = described?.some(({ drives }) => drives?.some(({ mode }) => mode === 'acceleration'));
  const masses = needsMasses ? await massesOf(bodies) : [];
  const firstBodies = new Map([...owners.entries()].toReversed().map(([at, owner]) => [owner, at]));
  /** That of the nearest motion, or else of the nearest collider, with which the joint can then stop collisions. */
  function bodyOf(node: Node): number | undefined {
    const owner = nearest(node, ({ physics }) => physics.motion) ?? nearest(node, ({ physics }) => physics.collider);
    if (owner && !firstBodies.has(owner))
      throw new InputError(`its joint is on ${owner.label}, which is not in the scene`);
    return owner && firstBodies.get(owner);
  }
  const joints = active.flatMap((node) =>
    forNode(node, (): JointOptions[] => {
      const { joint } = node.physics;
      if (!joint) return [];
      const ends = [node, itemAt(nodes, joint.connectedNode, 'node')];
      ends.forEach(checkSolid);
      const held = ends.map(bodyOf);
      const massAlong: MassAlong = (type, direction) => {
        const pivot = type === 'angular' ? node.world.origin : undefined;
        const inverses = held.map((at = -1) =>
          masses[at] ? inverseMassOf(bodies[at], masses[at], direction, pivot) : 0,
        );
        return inverses[0] + inverses[1] && 1 / (inverses[0] + inverses[1]);
      };
      const made = jointsOf(itemAt(described, joint.joint, 'joint'), ends, massAlong);
      // By the extension's text, a joint that can move nothing has no effect.
      if (held[0] === held[1] || !held.some((at = -1) => bodies[at]?.type === 'dynamic')) return [];
      const [a, b] = held.map(
        (at, end) =>
          at ??
          bodies.push({ type: 'static', shape: { type: 'point' }, mask: 0, position: ends[end].world.origin }) - 1,
      );
      return made.map((options) => ({ ...options, a, b, collide: joint.enableCollision ?? false }));
    }),
  );
  return { scene: { version: 2, bodies, joints }, nodes: owners.map(({ index }) => index) };
}
