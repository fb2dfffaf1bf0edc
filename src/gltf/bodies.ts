/** Makes bodies of a file's motions, colliders and triggers. */
import { decomposed } from '../decompose/compound.ts';
import type { BodyOptions, CompoundChild, Shape } from '../index.ts';
import { InputError } from '../input/error.ts';
import {
  chained,
  determinantOf,
  inverseOf,
  joined,
  mapPoint,
  mapTriangles,
  placed,
  rigidPartOf,
  type Affine,
  type Triangles,
} from '../math/affine.ts';
import { compose, IDENTITY, rotate, rotationOf, tripleAt, ZERO, type Pose, type Triple } from '../math/algebra.ts';
import { toJson } from '../options/mass.ts';
import { checkSolid, descendantsOf, forNode, type Node } from './nodes.ts';
import { itemAt, SHAPES, type Geometry, type GltfFile, type Motion } from './schema.ts';
import { implicitChild } from './shapes.ts';
import { filtersOf, materialOf } from './surfaces.ts';

/** Triangles, each set in its own node's or mesh's space. A node's are skinned, morphed and instanced. */
export interface Meshes {
  ofNode(node: Node): Triangles;
  ofMesh(mesh: number): Triangles;
}

/** What a body with a motion and no shape is given, so that it can turn. It meets nothing. */
const GHOST = { shape: { type: 'sphere', radius: 0.1 }, mask: 0, mass: 1 } as const;

function motionOptions(motion: Motion, { world }: Node, pose: Pose): Partial<BodyOptions> {
  const { isKinematic, mass, centerOfMass, inertiaDiagonal, inertiaOrientation = IDENTITY, gravityFactor } = motion;
  const mirror = Math.sign(determinantOf(world));
  const inWorld = (given: ArrayLike<number> = ZERO, signs: Triple): number[] => [
    ...rotate(pose.rotation, tripleAt(signs.map((sign, axis) => sign * given[axis]))),
  ];
  const [x, y, z, w] = rotationOf(inertiaOrientation);
  return {
    type: isKinematic ? 'kinematic' : 'dynamic',
    velocity: inWorld(motion.linearVelocity, [mirror, 1, 1]),
    angularVelocity: inWorld(motion.angularVelocity, [1, mirror, mirror]),
    ...(mass !== undefined && { mass: toJson(mass || Infinity) }),
    ...(centerOfMass && { centerOfMass: mapPoint(chained(inverseOf(placed(pose)), world), tripleAt(centerOfMass)) }),
    ...(inertiaDiagonal && {
      inertia: {
        moments: Array.from(inertiaDiagonal, (moment) => toJson(moment || Infinity)),
        rotation: [x, mirror * y, mirror * z, w],
      },
    }),
    ...(gravityFactor !== undefined && { gravityScale: gravityFactor }),
  };
}

const isAtOrigin = ({ position = ZERO, rotation = IDENTITY }: CompoundChild): boolean =>
  [...Array.from(position), rotation[0], rotation[1], rotation[2]].every((part) => Math.abs(part) < 1e-9);

export class BodyMaker {
  readonly bodies: BodyOptions[] = [];
  /** The node that each body is of. */
  readonly owners: Node[] = [];
  private readonly file: GltfFile;
  private readonly nodes: readonly Node[];
  private readonly meshes: Meshes;
  private readonly filterAt: ReturnType<typeof filtersOf>;
  /** Copies of a prop are decomposed once. */
  private readonly shapes = new Map<string, Shape>();

  constructor(file: GltfFile, nodes: readonly Node[], meshes: Meshes) {
    this.file = file;
    this.nodes = nodes;
    this.meshes = meshes;
    this.filterAt = filtersOf(file);
  }

  addScenery(node: Node): void {
    const triangles = this.meshes.ofNode(node);
    if (triangles.indices.length === 0) return;
    const pose =
      determinantOf(node.world) === 0 ? { position: node.world.origin, rotation: IDENTITY } : rigidPartOf(node.world);
    const shape: Shape = { type: 'mesh', ...mapTriangles(chained(inverseOf(placed(pose)), node.world), triangles) };
    this.push(node, { type: 'static', shape, ...pose });
  }

  /** With the colliders and triggers of `members`, which are the node and those that move with it. */
  addMoving(node: Node, members: readonly Node[]): void {
    checkSolid(node);
    const motion = node.physics.motion!;
    const pose = rigidPartOf(node.world);
    const [solids, sensors] = (['collider', 'trigger'] as const).map((role) =>
      members.flatMap((member) => this.childrenOf(member, role, pose, !motion.isKinematic)),
    );
    const children = [...solids, ...sensors.map((sensor) => (solids.length > 0 ? { ...sensor, density: 0 } : sensor))];
    const options = motionOptions(motion, node, pose);
    this.push(node, {
      ...(children.length > 0 ? this.bodyOf(children, pose, true) : { ...GHOST, ...pose }),
      ...options,
    });
  }

  /** The collider of a node that has no motion, or the triggers of some such nodes as one. */
  addStatic(node: Node, role: 'collider' | 'trigger', members: readonly Node[]): void {
    checkSolid(node);
    const pose = rigidPartOf(node.world);
    const children = members.flatMap((member) => this.childrenOf(member, role, pose, false));
    if (children.length > 0) this.push(node, { ...this.bodyOf(children, pose, false), type: 'static' });
  }

  private push(node: Node, body: BodyOptions): void {
    this.bodies.push(body);
    this.owners.push(node);
  }

  /** A body that moves must be at its node's own pose, to move that. */
  private bodyOf(children: CompoundChild[], pose: Pose, moves: boolean): BodyOptions {
    const [first] = children;
    if (children.length === 1 && (!moves || isAtOrigin(first))) {
      const own = { position: tripleAt(first.position ?? ZERO), rotation: rotationOf(first.rotation ?? IDENTITY) };
      return { ...first, ...(moves ? pose : compose(pose, own)) };
    }
    if (children.some(({ shape }) => shape.type === 'plane'))
      throw new InputError('a plane with no end can be honoured only as the one collider of its own node');
    if (!children.every(({ sensor }) => sensor)) return { shape: { type: 'compound', children }, ...pose };
    return {
      shape: { type: 'compound', children: children.map(({ sensor: _, ...child }) => child) },
      sensor: true,
      ...pose,
    };
  }

  private childrenOf(node: Node, role: 'collider' | 'trigger', body: Pose, isDynamic: boolean): CompoundChild[] {
    const given = node.physics[role];
    const geometry = given?.geometry;
    if (!geometry) return [];
    return forNode(node, () => {
      checkSolid(node);
      const child = this.childOf(geometry, chained(inverseOf(placed(body)), node.world), isDynamic);
      const material =
        role === 'collider' ? materialOf(this.file, node.physics.collider!.physicsMaterial) : { sensor: true };
      return [{ ...child, ...material, ...this.filterAt(given.collisionFilter) }];
    });
  }

  private childOf({ shape, node, mesh, convexHull }: Geometry, affine: Affine, isDynamic: boolean): CompoundChild {
    if ([shape, node, mesh].filter((each) => each !== undefined).length !== 1)
      throw new InputError('its geometry must have one of shape, node and mesh');
    if (shape !== undefined) {
      const given = itemAt(this.file.extensions?.[SHAPES]?.shapes, shape, 'shape');
      if (given.type === 'plane' && isDynamic) throw new InputError('a plane cannot be honoured on a dynamic body');
      return implicitChild(given, affine);
    }
    if (mesh !== undefined) itemAt(this.file.meshes, mesh, 'mesh');
    const own = mesh === undefined ? this.trianglesBelow(itemAt(this.nodes, node!, 'node')) : this.meshes.ofMesh(mesh);
    if (own.indices.length === 0) throw new InputError('its geometry has no triangles');
    const pose = rigidPartOf(affine);
    const { vertices, indices } = mapTriangles(chained(inverseOf(placed(pose)), affine), own);
    if (convexHull)
      return {
        shape: { type: 'hull', points: [...new Set(indices)].flatMap((at) => tripleAt(vertices, 3 * at)) },
        ...pose,
      };
    if (!isDynamic) return { shape: { type: 'mesh', vertices, indices }, ...pose };
    const key = `${vertices.map((part) => part.toFixed(6))} ${indices}`;
    if (!this.shapes.has(key)) this.shapes.set(key, decomposed('its mesh', { vertices, indices }));
    return { shape: this.shapes.get(key)!, ...pose };
  }

  /** In the node's own space, without the nodes below it that move by themselves. */
  private trianglesBelow(top: Node): Triangles {
    const frames = new Map([[top, placed({ position: ZERO, rotation: IDENTITY })]]);
    return joined(
      descendantsOf(top, ({ physics }) => !physics.motion).map((node) => {
        if (node !== top) frames.set(node, chained(frames.get(node.parent!)!, node.local));
        return mapTriangles(frames.get(node)!, this.meshes.ofNode(node));
      }),
    );
  }
}
