import { Kind } from '../generated/layout.ts';
import { InputError } from '../input/error.ts';
import { copyOf } from '../input/values.ts';
import { IDENTITY, rotationOf, tripleAt, ZERO, type Triple } from '../math/algebra.ts';
import { prepareCompound } from './compound.ts';
import type { PrimitiveDefinition } from './core/definition.ts';
import { fingerprint } from './core/fingerprint.ts';
import type { Placement, PreparedShape } from './core/prepared.ts';
import { withinRange } from './core/scale.ts';
import type { CompoundChild, CompoundShape, Shape } from './core/shape.ts';
import { definitionFor, type SimpleShape } from './registry.ts';
import { scaledChildren } from './scaled-children.ts';

const RECENT = 8;

/** Equal for primitives or materials with equal fields, in any order. */
const keyOf = (source: object): string => JSON.stringify(Object.entries(source).toSorted());

/** Prepares shapes, and caches them by content, so equal shapes are prepared once. */
export class ShapeCache {
  private readonly byKey = new Map<string, WeakRef<object>>();
  private readonly recent: PreparedShape[] = [];
  private made = 0;
  private readonly keys = new WeakMap<object, string>();
  private readonly unused = new FinalizationRegistry<string>(
    (key) => this.byKey.get(key)?.deref() ?? this.byKey.delete(key),
  );

  /** `path` names the shape in errors. Its fields have passed their schema. */
  prepare(path: string, shape: Shape): PreparedShape {
    if (shape.type === 'compound')
      return shape.scale ? this.scaledCompound(path, shape, tripleAt(shape.scale)) : this.compound(path, shape);
    const definition = definitionFor(shape);
    if ('equals' in definition) return this.primitive(path, shape, definition);
    const { key, prepare } = definition.identify(path, shape);
    return this.remember(`${shape.type} ${key}`, () => prepare((basis, make) => this.remember(basis, make)));
  }

  /** Bodies that are added one after another tend to have the same few shapes. */
  private primitive(path: string, shape: SimpleShape, definition: PrimitiveDefinition<SimpleShape>): PreparedShape {
    const { recent } = this;
    for (const each of recent)
      if (each.source.type === shape.type && definition.equals(shape, each.source as SimpleShape)) return each;
    const fresh = definition.prepare(shape, path);
    // One with rows must be a single object for as long as it is in use, since its rows are kept by its identity.
    const prepared = fresh.geometry ? this.remember(keyOf(fresh.source), () => fresh) : fresh;
    return (recent[this.made++ % RECENT] = prepared);
  }

  /** `path` is the prefix of its fields' names in errors. */
  placementOf(
    path: string,
    { shape, position = ZERO, rotation = IDENTITY, number: _, ...rest }: CompoundChild,
  ): Placement {
    const prepared = this.prepare(`${path}shape`, shape);
    if (prepared.kind === Kind.plane)
      throw new InputError(`${path}shape cannot be a plane, which must be a body of its own`);
    const material = copyOf(rest);
    return {
      shape: prepared,
      pose: { position: tripleAt(position), rotation: rotationOf(rotation) },
      material: Object.keys(material).length > 0 ? material : undefined,
    };
  }

  /** It has the parts of a compound of scaled children, and the description that it was given. */
  private scaledCompound(path: string, given: CompoundShape, scale: Triple): PreparedShape {
    const unscaled = this.compound(path, given);
    return this.remember(`${this.keys.get(unscaled)} ${scale}`, () =>
      withinRange(path, {
        ...this.compound(path, { ...given, children: scaledChildren(path, given.children, scale) }),
        source: { ...(unscaled.source as CompoundShape), scale },
        scale,
        basis: unscaled,
      }),
    );
  }

  private compound(path: string, given: CompoundShape): PreparedShape {
    const children = given.children.map((child, at) => this.placementOf(`${path}.children[${at}].`, child));
    const numbers = children.flatMap(({ shape, pose }, at) => [
      given.children[at].number ?? -1,
      shape.kind,
      ...shape.size,
      ...pose.position,
      ...pose.rotation,
    ]);
    const inner = children.map(
      ({ shape, material }) => (this.keys.get(shape) ?? '') + (material ? keyOf(material) : ''),
    );
    return this.remember(
      `compound ${fingerprint(new Float64Array(numbers))} ${given.nextNumber} (${inner.join()})`,
      () => prepareCompound(path, children, given),
    );
  }

  private remember<Made extends object>(key: string, prepare: () => Made): Made {
    let shape = this.byKey.get(key)?.deref() as Made | undefined;
    if (!shape) {
      shape = prepare();
      this.byKey.set(key, new WeakRef(shape));
      this.keys.set(shape, key);
      this.unused.register(shape, key);
    }
    return shape;
  }
}
