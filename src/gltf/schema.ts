/** The parts of a glTF file that physics uses: its nodes, `KHR_implicit_shapes` and `KHR_physics_rigid_bodies`. */
import * as v from 'valibot';
import { InputError } from '../input/error.ts';
import { check, mustBe, number, numbers, oneOf, rotation, vector, whole } from '../input/schema.ts';
import { AMOUNT, ANY } from '../input/values.ts';

export const PHYSICS = 'KHR_physics_rigid_bodies';
export const SHAPES = 'KHR_implicit_shapes';

/** Earlier drafts and rivals. To ignore them would make scenery of a file that has physics. */
const OTHER_PHYSICS =
  /^(KHR_(rigid_bodies|collision_shapes)|MSFT_(rigid_bodies|collision_primitives)|OMI_(physics|collider))/;

const { optional } = v;
const open = <const Entries extends v.ObjectEntries>(
  entries: Entries,
): v.LooseObjectSchema<Entries, v.ErrorMessage<v.LooseObjectIssue>> =>
  v.looseObject(entries, (issue) => (issue.expected === 'Object' ? mustBe('an object')(issue) : ' is missing'));
/** A field that this does not know would be dropped, so it is refused. */
const closed = <const Entries extends v.ObjectEntries>(entries: Entries): v.ObjectSchema<Entries, undefined> =>
  v.strictObject(
    { ...entries, name: optional(v.unknown()), extras: optional(v.unknown()), extensions: optional(v.unknown()) },
    (issue) => {
      if (issue.expected === 'Object') return mustBe('an object')(issue);
      return issue.expected === 'never' ? ' is not known, and cannot be honoured' : ' is missing';
    },
  ) as never;
const listOf = <Item extends v.GenericSchema>(
  item: Item,
): v.OptionalSchema<v.ArraySchema<Item, v.ErrorMessage<v.ArrayIssue>>, undefined> =>
  optional(v.array(item, mustBe('a list')));

const index = whole(0, 2 ** 32 - 1);
const amount = optional(number(AMOUNT));
const coordinate = optional(number({ min: -Infinity, max: Infinity, words: 'a number' }));
const flag = optional(v.boolean(mustBe('true or false')));
const names = listOf(v.string(mustBe('a text')));
const rule = optional(oneOf(['average', 'minimum', 'maximum', 'multiply']));
const round = optional(closed({ height: amount, radiusTop: amount, radiusBottom: amount }));

const shape = open({
  type: v.string(mustBe('a text')),
  sphere: optional(closed({ radius: amount })),
  box: optional(closed({ size: optional(vector) })),
  capsule: round,
  cylinder: round,
  plane: optional(closed({ sizeX: amount, sizeZ: amount, doubleSided: flag })),
});

const geometry = closed({ shape: optional(index), node: optional(index), mesh: optional(index), convexHull: flag });

const motion = closed({
  isKinematic: flag,
  mass: amount,
  centerOfMass: optional(vector),
  inertiaDiagonal: optional(numbers(3, AMOUNT)),
  inertiaOrientation: optional(rotation),
  linearVelocity: optional(vector),
  angularVelocity: optional(vector),
  gravityFactor: optional(number(ANY)),
});

const nodePhysics = closed({
  motion: optional(motion),
  collider: optional(closed({ geometry, physicsMaterial: optional(index), collisionFilter: optional(index) })),
  trigger: optional(closed({ geometry: optional(geometry), nodes: listOf(index), collisionFilter: optional(index) })),
  joint: optional(closed({ connectedNode: index, joint: index, enableCollision: flag })),
});

const axes = listOf(whole(0, 2));
const limit = closed({
  linearAxes: axes,
  angularAxes: axes,
  min: coordinate,
  max: coordinate,
  stiffness: amount,
  damping: amount,
});
const drive = closed({
  type: oneOf(['linear', 'angular']),
  mode: oneOf(['force', 'acceleration']),
  axis: whole(0, 2),
  maxForce: amount,
  positionTarget: coordinate,
  velocityTarget: coordinate,
  stiffness: amount,
  damping: amount,
});
const filter = closed({ collisionSystems: names, collideWithSystems: names, notCollideWithSystems: names });
const material = closed({
  staticFriction: amount,
  dynamicFriction: amount,
  restitution: amount,
  frictionCombine: rule,
  restitutionCombine: rule,
});

const file = open({
  extensionsUsed: names,
  scene: optional(index),
  scenes: listOf(open({ nodes: listOf(index) })),
  meshes: listOf(open({})),
  nodes: listOf(
    open({
      name: optional(v.unknown()),
      children: listOf(index),
      mesh: optional(index),
      matrix: optional(numbers(16, ANY)),
      translation: optional(vector),
      rotation: optional(rotation),
      scale: optional(vector),
      extensions: optional(open({ [PHYSICS]: optional(nodePhysics) })),
    }),
  ),
  extensions: optional(
    open({
      [SHAPES]: optional(closed({ shapes: listOf(shape) })),
      [PHYSICS]: optional(
        closed({
          physicsMaterials: listOf(material),
          collisionFilters: listOf(filter),
          physicsJoints: listOf(closed({ limits: listOf(limit), drives: listOf(drive) })),
        }),
      ),
    }),
  ),
});

export type GltfFile = v.InferOutput<typeof file>;
export type NodePhysics = v.InferOutput<typeof nodePhysics>;
export type Motion = v.InferOutput<typeof motion>;
export type Geometry = v.InferOutput<typeof geometry>;
export type ImplicitShape = v.InferOutput<typeof shape>;
export type Filter = v.InferOutput<typeof filter>;
export type Limit = v.InferOutput<typeof limit>;
export type Drive = v.InferOutput<typeof drive>;

export function checkFile(json: unknown): asserts json is GltfFile {
  check('glTF', file, json);
  const other = (json as GltfFile).extensionsUsed?.find((name) => OTHER_PHYSICS.test(name));
  if (other) throw new InputError(`glTF: ${other} cannot be honoured; export the file with ${PHYSICS} and ${SHAPES}`);
}

export function itemAt<Item>(list: readonly Item[] | undefined, at: number, what: string): Item {
  if (list?.[at] === undefined) throw new InputError(`it names ${what} ${at}, and there are ${list?.length ?? 0}`);
  return list[at];
}
