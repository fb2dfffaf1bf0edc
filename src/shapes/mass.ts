import {
  add,
  AXES,
  byAxis,
  composeRotations,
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
} from './algebra.ts';

const JACOBI_SWEEPS = 16;

/**
 * A share of a solid. Its volume's second moment about `centre` is the sum of `v vᵀ` over `spread`, times its volume.
 */
export interface Lump {
  readonly volume: number;
  readonly centre: Triple;
  readonly spread: readonly Triple[];
}

export interface MassProperties {
  readonly volume: number;
  /** The centre of mass and the principal axes. */
  readonly frame: Pose;
  readonly moments: Triple;
}

export function tetrahedron(corners: readonly Triple[], volume: number): Lump {
  const centre = scale(corners.reduce(add), 1 / 4);
  return { volume, centre, spread: corners.map((corner) => scale(subtract(corner, centre), Math.sqrt(1 / 20))) };
}

export function lumpAt({ position, rotation }: Pose, volume: number, moments: Triple): Lump {
  const half = (moments[0] + moments[1] + moments[2]) / 2;
  const spread = AXES.map((axis, at) => scale(rotate(rotation, axis), Math.sqrt(Math.max(half - moments[at], 0))));
  return { volume, centre: position, spread };
}

/** Jacobi's method, as turns of a frame. A matrix that is already diagonal keeps its axes. */
function principalAxes(form: (u: Triple, v: Triple) => number): Rotation {
  let rotation = IDENTITY;
  for (let turn = 0; turn < 3 * JACOBI_SWEEPS; turn++) {
    const [u, v] = [1, 2].map((next) => rotate(rotation, AXES[(turn + next) % 3]));
    const [uu, vv, uv] = [form(u, u), form(v, v), form(u, v)];
    if (Math.abs(uv) <= 1e-12 * (uu + vv)) continue;
    const cotangent = (uu - vv) / (2 * uv);
    const tangent = (cotangent < 0 ? -1 : 1) / (Math.abs(cotangent) + Math.sqrt(1 + cotangent * cotangent));
    const axis = scale(AXES[turn % 3], tangent / (1 + Math.sqrt(1 + tangent * tangent)));
    rotation = composeRotations(rotation, rotationOf([...axis, 1]));
  }
  return rotation;
}

export function massOfLumps(lumps: readonly Lump[]): MassProperties {
  const volume = lumps.reduce((sum, lump) => sum + lump.volume, 0);
  const position = lumps.reduce((sum, lump) => add(sum, scale(lump.centre, lump.volume / volume)), ZERO);
  const rows = [ZERO, ZERO, ZERO];
  for (const lump of lumps) {
    for (const v of [subtract(lump.centre, position), ...lump.spread]) {
      for (const axis of [0, 1, 2]) rows[axis] = add(rows[axis], scale(v, (v[axis] * lump.volume) / volume));
    }
  }
  const form = (u: Triple, v: Triple): number =>
    dot(
      u,
      byAxis((axis) => dot(rows[axis], v)),
    );
  const rotation = principalAxes(form);
  const [x, y, z] = AXES.map((axis) => form(rotate(rotation, axis), rotate(rotation, axis)));
  return { volume, frame: { position, rotation }, moments: [y + z, z + x, x + y] };
}
