import type * as wgsl from 'wgsl_reflect';
import { Unsupported } from '../error.ts';
import type { Scalar } from '../ir.ts';

export interface Member {
  readonly name: string;
  readonly type: Type;
  readonly offset: number;
}

interface Layout {
  readonly size: number;
  readonly align: number;
}

export interface ScalarType extends Layout {
  readonly kind: 'scalar';
  readonly scalar: Scalar;
}

/** A matrix is a sequence of columns. An array of unknown length has a `count` of 0. */
export interface SequenceType extends Layout {
  readonly kind: 'vector' | 'matrix' | 'array';
  readonly element: Type;
  readonly count: number;
  readonly stride: number;
}

export interface StructType extends Layout {
  readonly kind: 'struct';
  readonly members: readonly Member[];
}

/** A WGSL type with its memory layout, by the rules of the WGSL specification. */
export type Type = ScalarType | SequenceType | StructType;

const SUFFIXES: Record<string, Scalar> = { f: 'f32', i: 'i32', u: 'u32', b: 'bool' };

function roundUp(size: number, align: number): number {
  return Math.ceil(size / align) * align;
}

export function scalarType(scalar: Scalar): ScalarType {
  return { kind: 'scalar', scalar, size: 4, align: 4 };
}

/** A count of 1 gives the scalar itself. */
export function vectorType(scalar: Scalar, count: number): Type {
  const element = scalarType(scalar);
  if (count === 1) return element;
  return { kind: 'vector', element, count, stride: 4, size: 4 * count, align: count === 2 ? 8 : 16 };
}

export function sequenceType(kind: 'matrix' | 'array', element: Type, count: number): SequenceType {
  const stride = roundUp(element.size, element.align);
  return { kind, element, count, stride, size: stride * count, align: element.align };
}

function attribute(member: wgsl.Member, name: string): number | undefined {
  const found = member.attributes?.find((each) => each.name === name);
  return found && Number(found.value);
}

function structType(node: wgsl.Struct): StructType {
  let end = 0;
  let align = 4;
  const members = node.members.map((member): Member => {
    const type = typeOf(member.type!);
    const memberAlign = attribute(member, 'align') ?? type.align;
    const offset = roundUp(end, memberAlign);
    end = offset + (attribute(member, 'size') ?? type.size);
    align = Math.max(align, memberAlign);
    return { name: member.name, type, offset };
  });
  return { kind: 'struct', members, align, size: roundUp(end, align) };
}

export function typeOf(node: wgsl.Type): Type {
  const { name } = node;
  const { format, count } = node as wgsl.ArrayType;
  if (node.isStruct) return structType(node as wgsl.Struct);
  if (name === 'f32' || name === 'i32' || name === 'u32' || name === 'bool') return scalarType(name);
  if (name === 'atomic' && format) return typeOf(format);
  if (name === 'array' && format) return sequenceType('array', typeOf(format), count);
  const [, columns, rows, suffix] = /^(?:vec|mat(\d)x)(\d)([a-z]?)$/.exec(name) ?? [];
  const scalar = format ? scalarsOf(typeOf(format))[0] : SUFFIXES[suffix];
  if (!rows || !scalar) throw new Unsupported(`the type ${name}`);
  const vector = vectorType(scalar, Number(rows));
  return columns ? sequenceType('matrix', vector, Number(columns)) : vector;
}

/** The parts directly inside a type; the elements of a sequence have no names. */
export function membersOf(type: Type): readonly Member[] {
  if (type.kind === 'scalar') return [];
  if (type.kind === 'struct') return type.members;
  return Array.from({ length: type.count }, (_, at) => ({ name: '', type: type.element, offset: at * type.stride }));
}

/** Every scalar inside a type, in order, with its byte offset. */
export function leavesOf(type: Type, offset = 0): { scalar: Scalar; offset: number }[] {
  if (type.kind === 'scalar') return [{ scalar: type.scalar, offset }];
  return membersOf(type).flatMap((member) => leavesOf(member.type, offset + member.offset));
}

export function scalarsOf(type: Type): Scalar[] {
  return leavesOf(type).map((leaf) => leaf.scalar);
}
