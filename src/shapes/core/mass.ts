/**
 * Mass properties by summing signed tetrahedra (Blow and Binstock, "How to find the inertia tensor (or other mass
 * properties) of a 3D solid body represented by a triangle mesh", 2004). With corners 0, a, b, c and s = a + b + c:
 *
 *   V = a · (b × c) / 6,   ∫ x dV = V s / 4,   ∫ x xᵀ dV = V (a aᵀ + b bᵀ + c cᵀ + s sᵀ) / 20
 *
 * With C the covariance about the centre of mass, the inertia per kilogram is trace(C) I - C.
 */
import {
  add,
  AXES,
  composeRotations,
  cross,
  dot,
  IDENTITY,
  rotate,
  rotationOf,
  scale,
  subtract,
  ZERO,
  type Pose,
  type Rotation,
  type Triple,
} from '../../math/algebra.ts';
import { JACOBI_TOLERANCE } from './tolerances.ts';

const JACOBI_SWEEPS = 16;

/** The symmetric part of u vᵀ, times a weight. */
export type Product = readonly [u: Triple, v: Triple, weight: number];

export interface MassProperties {
  readonly volume: number;
  /** The centre of mass and the principal axes. */
  readonly frame: Pose;
  readonly moments: Triple;
}

/** Jacobi's eigenvalue method, with the rotations kept as a quaternion. A diagonal matrix keeps its axes. */
export function principalAxes(form: (u: Triple, v: Triple) => number): Rotation {
  let rotation = IDENTITY;
  for (let turn = 0, lastTurn = -1; turn < 3 * JACOBI_SWEEPS && turn <= lastTurn + 3; turn++) {
    const u = rotate(rotation, AXES[(turn + 1) % 3]);
    const v = rotate(rotation, AXES[(turn + 2) % 3]);
    const [uu, vv, uv] = [form(u, u), form(v, v), form(u, v)];
    if (Math.abs(uv) <= JACOBI_TOLERANCE * (uu + vv)) continue;
    const cotangent = (uu - vv) / (2 * uv);
    const tangent = (cotangent < 0 ? -1 : 1) / (Math.abs(cotangent) + Math.sqrt(1 + cotangent * cotangent));
    const axis = scale(AXES[turn % 3], tangent / (1 + Math.sqrt(1 + tangent * tangent)));
    rotation = composeRotations(rotation, rotationOf([axis[0], axis[1], axis[2], 1]));
    lastTurn = turn;
  }
  return rotation;
}

/** Sums the volume of pieces, and its first and second moments about a point that is near them. */
export class Solid {
  readonly apex: Triple;
  volume = 0;
  private first = ZERO;
  /** A symmetric matrix, row by row. */
  private readonly second = new Float64Array(9);

  constructor(apex: Triple) {
    this.apex = apex;
  }

  /** From the apex to a triangle. It counts as negative if the triangle faces the apex. */
  addTetrahedron(first: Triple, second: Triple, third: Triple): void {
    const a = subtract(first, this.apex);
    const b = subtract(second, this.apex);
    const c = subtract(third, this.apex);
    const volume = dot(a, cross(b, c)) / 6;
    const sum = add(add(a, b), c);
    this.volume += volume;
    this.first = add(this.first, scale(sum, volume / 4));
    for (let at = 0; at < 9; at++) {
      const row = (at / 3) | 0;
      const column = at % 3;
      const products = a[row] * a[column] + b[row] * b[column] + c[row] * c[column] + sum[row] * sum[column];
      this.second[at] += (products * volume) / 20;
    }
  }

  /** A piece with these moments of inertia for each kilogram, about the axes of its pose. */
  addPiece({ position, rotation }: Pose, volume: number, moments: Triple): void {
    const centre = subtract(position, this.apex);
    const half = (moments[0] + moments[1] + moments[2]) / 2;
    this.volume += volume;
    this.first = add(this.first, scale(centre, volume));
    this.spread(centre, volume);
    AXES.forEach((axis, at) => this.spread(rotate(rotation, axis), volume * Math.max(half - moments[at], 0)));
  }

  /** A piece whose first moment about a point is `first`, and whose second moment there is the sum of `products`. */
  addAbout(point: Triple, volume: number, first: Triple, products: readonly Product[]): void {
    const centre = subtract(point, this.apex);
    this.volume += volume;
    this.first = add(this.first, add(scale(centre, volume), first));
    this.spread(centre, volume);
    for (const [u, v, weight] of [[centre, first, 2] as const, ...products])
      for (let at = 0; at < 9; at++)
        this.second[at] += ((u[(at / 3) | 0] * v[at % 3] + v[(at / 3) | 0] * u[at % 3]) * weight) / 2;
  }

  /** Another sum, times a factor. */
  addSolid({ apex, volume, first, second }: Solid, factor = 1): void {
    this.addAbout(apex, volume * factor, scale(first, factor), []);
    for (let at = 0; at < 9; at++) this.second[at] += second[at] * factor;
  }

  properties(): MassProperties {
    const { volume, second } = this;
    const centre = scale(this.first, 1 / volume);
    function form(u: Triple, v: Triple): number {
      let sum = 0;
      for (let row = 0; row < 3; row++)
        sum += u[row] * (second[3 * row] * v[0] + second[3 * row + 1] * v[1] + second[3 * row + 2] * v[2]);
      return sum / volume - dot(u, centre) * dot(v, centre);
    }
    const rotation = principalAxes(form);
    const [x, y, z] = AXES.map((axis) => form(rotate(rotation, axis), rotate(rotation, axis)));
    return { volume, frame: { position: add(this.apex, centre), rotation }, moments: [y + z, z + x, x + y] };
  }

  private spread(v: Triple, weight: number): void {
    for (let row = 0; row < 3; row++)
      for (let column = 0; column < 3; column++) this.second[3 * row + column] += v[row] * v[column] * weight;
  }
}

/** For each kilogram, of a box (`divisor` 3) or an ellipsoid (5) with these half extents. */
export function momentsOf([x, y, z]: Triple, divisor: number): Triple {
  return [(y * y + z * z) / divisor, (z * z + x * x) / divisor, (x * x + y * y) / divisor];
}
