/**
 * Shortcuts for values that are valid. They only accept: any other value goes to Valibot, which reports the error.
 * Valibot visits every field of a schema and allocates for each, which takes longer than a ray or a small edit does.
 */
import * as v from 'valibot';

type Predicate = (value: unknown) => boolean;
type Item = v.GenericSchema | v.GenericPipeAction;

/** The fields of Valibot's schemas and actions that are read here. Each type has only some. */
interface Fields {
  readonly pipe?: readonly Item[];
  readonly entries: Record<string, v.GenericSchema>;
  readonly item: v.GenericSchema;
  readonly wrapped: v.GenericSchema;
  readonly default: unknown;
  readonly getter: (value: unknown) => v.GenericSchema;
  readonly check: Predicate;
  readonly literal: unknown;
  readonly requirement: Predicate & number;
}

/** It visits only the fields that are given. */
function objectPredicate(entries: Fields['entries']): Predicate {
  const fields = new Map(
    Object.entries(entries).map(([name, field]) => [
      name,
      { accepts: predicateOf(field), isRequired: Number(field.type !== 'optional') },
    ]),
  );
  const required = [...fields.values()].filter(({ isRequired }) => isRequired).length;
  return (value) => {
    if (typeof value !== 'object' || value === null || Object.getPrototypeOf(value) !== Object.prototype) return false;
    let missing = required;
    for (const name in value) {
      const field = fields.get(name);
      if (!field?.accepts((value as Record<string, unknown>)[name])) return false;
      missing -= field.isRequired;
    }
    return missing === 0;
  };
}

function arrayPredicate(accepts: Predicate): Predicate {
  return (value) => Array.isArray(value) && value.findIndex((item) => !accepts(item)) < 0;
}

/** Gives nothing for a type that has no shortcut. */
function shortcutFor(item: Item): Predicate | undefined {
  const fields = item as unknown as Fields;
  const { pipe, requirement, literal, getter } = fields;
  if (pipe) {
    const steps = pipe.filter(({ kind }) => kind !== 'metadata').map(shortcutFor);
    if (steps.includes(undefined)) return undefined;
    return steps.reduce((before, step) => (value) => before!(value) && step!(value));
  }
  switch (item.type) {
    case 'strict_object':
      return objectPredicate(fields.entries);
    case 'array':
      return arrayPredicate(predicateOf(fields.item));
    case 'optional': {
      const accepts = predicateOf(fields.wrapped);
      return fields.default === undefined ? (value) => value === undefined || accepts(value) : undefined;
    }
    case 'lazy':
      return (value) => predicateOf(getter(value))(value);
    case 'literal':
      return (value) => value === literal;
    case 'number':
      return (value) => typeof value === 'number' && !Number.isNaN(value);
    case 'min_value':
      return (value) => (value as number) >= requirement;
    case 'max_value':
      return (value) => (value as number) <= requirement;
    case 'custom':
      return fields.check;
    case 'check':
    case 'integer':
      return requirement;
  }
  return undefined;
}

const predicates = new WeakMap<v.GenericSchema, Predicate>();

/** A quick test that never accepts what the schema refuses. It refuses objects that have a class. */
export function predicateOf(schema: v.GenericSchema): Predicate {
  let predicate = predicates.get(schema);
  if (!predicate) predicates.set(schema, (predicate = shortcutFor(schema) ?? ((value) => v.is(schema, value))));
  return predicate;
}

const ACCEPTED = v.unknown();

/** An array schema that checks each distinct item once, as many bodies often share a few shapes. */
export function skippingRepeats(array: v.GenericSchema): v.GenericSchema {
  return v.lazy((value) => (Array.isArray(value) && predicateOf(array)([...new Set(value)]) ? ACCEPTED : array));
}
