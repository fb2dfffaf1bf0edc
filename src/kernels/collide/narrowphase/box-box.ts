/**
 * Box against box by the separating axis test (Gottschalk, Lin and Manocha, "OBBTree", 1996), then clipping of the
 * incident face to the reference face (Gregorius, "Robust Contact Creation for Physics Simulations", GDC 2015). Along a
 * unit axis n, with c between the centres, box axes aᵢ and bᵢ, and half extents hA and hB:
 *
 *   gap(n) = |c · n| - Σ hAᵢ |aᵢ · n| - Σ hBᵢ |bᵢ · n|
 *
 * The normal is the axis of greatest gap among the six face normals and the nine aᵢ × bⱼ, with a bias toward faces.
 */
import { tgpu, d, std } from 'typegpu';
import { FAR } from '../../core/constants.ts';
import { axesOf } from '../../core/math/quaternion.ts';
import { largest, largestAxis, side, sides, smallest, TINY } from '../../core/math/vector.ts';
import {
  BOX_PARALLEL_SINE_SQUARED,
  CLIP_SLACK_SHARE,
  CORNER_SHARE,
  PROXIMITY_BAND_SHARE,
  FLAT_COSINE,
  PARALLEL_FACE_COSINE,
  WELD_SHARE,
} from '../../core/tolerances.ts';
import { ContactPoints, isPoint, singlePoint } from '../reduce/points.ts';
import { clipFace, Face } from './clip.ts';
import type { CollisionInput } from './input.ts';

/** A separating axis, from A to B, with the axes of the edges of A and B that give it. */
const Axis = d.struct({ normal: d.vec3f, gap: d.f32, edgeA: d.vec3f, edgeB: d.vec3f });
type Axis = d.Infer<typeof Axis>;

function absolute(m: d.m3x3f): d.m3x3f {
  'use gpu';
  return d.mat3x3f(std.abs(m.columns[0]), std.abs(m.columns[1]), std.abs(m.columns[2]));
}

/**
 * The best of `best` and the three cross products of one edge of A with B's edges. `width` is A's extent along them.
 */
function acrossEdge(best: Axis, input: CollisionInput, edgeA: d.v3f, along: d.v3f, width: d.v3f): Axis {
  'use gpu';
  const spread = std.abs(along);
  const widthB = input.b.size.yzx * spread.zxy + input.b.size.zxy * spread.yzx;
  const sines2 = along.yzx * along.yzx + along.zxy * along.zxy;
  const scales = std.inverseSqrt(std.max(sines2, d.vec3f(BOX_PARALLEL_SINE_SQUARED)));
  const apart = std.cross(along, input.offset);
  const gaps = std.select(
    d.vec3f(-FAR),
    (std.abs(apart) - width - widthB) * scales,
    std.gt(sines2, d.vec3f(BOX_PARALLEL_SINE_SQUARED)),
  );
  if (largest(gaps) <= best.gap) return Axis(best);
  const edgeB = largestAxis(gaps);
  const normal = std.cross(edgeB, along) * (-side(std.dot(apart, edgeB)) * std.dot(scales, edgeB));
  return Axis({ normal, gap: largest(gaps), edgeA, edgeB });
}

function bestEdgeAxis(input: CollisionInput, axes: d.m3x3f): Axis {
  'use gpu';
  const x = std.abs(axes.columns[0]);
  const y = std.abs(axes.columns[1]);
  const z = std.abs(axes.columns[2]);
  const size = input.a.size;
  let best = Axis({ normal: d.vec3f(), gap: -FAR, edgeA: d.vec3f(1, 0, 0), edgeB: d.vec3f(0, 1, 0) });
  best = acrossEdge(best, input, d.vec3f(1, 0, 0), axes.columns[0], z * size.y + y * size.z);
  best = acrossEdge(best, input, d.vec3f(0, 1, 0), axes.columns[1], x * size.z + z * size.x);
  return acrossEdge(best, input, d.vec3f(0, 0, 1), axes.columns[2], y * size.x + x * size.y);
}

/** The point of A's supporting edge that is closest to B's supporting edge. */
function edgeContact(input: CollisionInput, axes: d.m3x3f, axis: Axis): ContactPoints {
  'use gpu';
  const along = axes * axis.edgeA;
  const middleA = axes * (sides(axis.normal * axes) * input.a.size * (d.vec3f(1) - axis.edgeA));
  const middleB = sides(std.neg(axis.normal)) * input.b.size * (d.vec3f(1) - axis.edgeB);
  const between = middleB - input.offset - middleA;
  const across = along - axis.edgeB * std.dot(along, axis.edgeB);
  const halfA = std.dot(input.a.size, axis.edgeA);
  const halfB = std.dot(input.b.size, axis.edgeB);
  const onLine = std.clamp(std.dot(between, across) / std.max(std.dot(across, across), TINY), -halfA, halfA);
  const onB = std.clamp(std.dot(along * onLine - between, axis.edgeB), -halfB, halfB);
  const onA = std.clamp(std.dot(between + axis.edgeB * onB, along), -halfA, halfA);
  return singlePoint(axis.normal, middleA + along * onA, axis.gap);
}

/**
 * Projects a point of A on to B and back. Parallel faces that just miss each other have no one supporting edge, and the
 * one that was taken may be the furthest.
 */
function nearerToB(input: CollisionInput, axes: d.m3x3f, point: d.v3f): d.v3f {
  'use gpu';
  const onB = std.clamp(point + input.offset, std.neg(input.b.size), input.b.size);
  return axes * std.clamp((onB - input.offset) * axes, std.neg(input.a.size), input.a.size);
}

function pickAxes(whenFalse: d.m3x3f, whenTrue: d.m3x3f, condition: boolean): d.m3x3f {
  'use gpu';
  return d.mat3x3f(
    std.select(whenFalse.columns[0], whenTrue.columns[0], condition),
    std.select(whenFalse.columns[1], whenTrue.columns[1], condition),
    std.select(whenFalse.columns[2], whenTrue.columns[2], condition),
  );
}

/** Clips the incident face to the reference face, whose normal `up` is an axis of the reference box. */
function faceContact(input: CollisionInput, axes: d.m3x3f, isOnA: boolean, up: d.v3f, gap: number): ContactPoints {
  'use gpu';
  const size = std.select(input.b.size, input.a.size, isOnA);
  const otherSize = std.select(input.a.size, input.b.size, isOnA);
  const otherCentre = std.select(input.offset, std.neg(input.offset * axes), isOnA);
  const otherAxes = pickAxes(axes, std.transpose(axes), isOnA);
  const frame = d.mat3x3f(std.abs(up.zxy), std.abs(up.yzx), up);
  const half = std.abs(size * frame);

  const tilt = up * otherAxes;
  const incident = largestAxis(std.abs(tilt));
  const faceOffset = otherAxes * (incident * otherSize * -side(std.dot(tilt, incident)));
  const face = Face({
    centre: (otherCentre - up * half.z + faceOffset) * frame,
    u: otherAxes * (incident.zxy * otherSize) * frame,
    v: otherAxes * (incident.yzx * otherSize) * frame,
  });
  const weldDistance = WELD_SHARE * smallest(std.min(size, otherSize));
  const corners = clipFace(
    face,
    half.xy + d.vec2f(weldDistance * CLIP_SLACK_SHARE),
    input.reach + CORNER_SHARE * smallest(input.a.size),
    PROXIMITY_BAND_SHARE * input.reach,
    weldDistance,
  );

  const result = singlePoint(std.select(std.neg(up), axes * up, isOnA), d.vec3f(), gap);
  for (const k of tgpu.unroll(std.range(4))) {
    const onA = axes * (frame * d.vec3f(corners[k].xy, half.z));
    const overB = frame * d.vec3f(corners[k].xy, half.z + std.select(corners[k].z, 0, corners[k].z > FAR / 2));
    result.points[k] = d.vec4f(std.select(overB - input.offset, onA, isOnA), corners[k].z);
  }
  return result;
}

/** The separating axis test on all fifteen axes, then face clipping or the crossing of two edges. */
export function boxBox(input: CollisionInput): ContactPoints {
  'use gpu';
  const axes = axesOf(input.turn);
  const spread = absolute(axes);
  const seenFromA = std.neg(input.offset * axes);
  const gapsB = std.abs(input.offset) - input.b.size - spread * input.a.size;
  const gapsA = std.abs(seenFromA) - input.a.size - input.b.size * spread;
  const isOnA = largest(gapsA) > largest(gapsB) + input.faceBias;
  const gaps = std.select(gapsB, gapsA, isOnA);
  const up = largestAxis(gaps) * sides(std.select(input.offset, seenFromA, isOnA));
  const faceNormal = std.select(std.neg(up), axes * up, isOnA);

  const edge = bestEdgeAxis(input, axes);
  const gap = std.max(largest(gaps), edge.gap);
  const alignment = std.dot(edge.normal, faceNormal);
  const isFace = edge.gap <= largest(gaps) + input.faceBias;
  let result = singlePoint(faceNormal, d.vec3f(), d.f32(FAR));
  if (gap <= input.reach && (isFace || alignment > input.flatCosine)) result = faceContact(input, axes, isOnA, up, gap);
  if (isPoint(result.points[0]) && (isFace || alignment > FLAT_COSINE)) return result;
  if (isFace) edge.normal = d.vec3f(faceNormal);
  edge.gap = gap;
  // Keep the clipped face's points too: they stop a pair that rotates about the crossing edges.
  const crossing = edgeContact(input, axes, edge);
  const parallel = largest(std.max(std.max(spread.columns[0], spread.columns[1]), spread.columns[2]));
  if (isFace && parallel > PARALLEL_FACE_COSINE)
    crossing.points[0] = d.vec4f(nearerToB(input, axes, crossing.points[0].xyz), gap);
  const isRepeat = std.distance(crossing.points[0], result.points[0]) < input.reach;
  for (const k of tgpu.unroll(std.range(3)))
    crossing.points[k + 1] = std.select(result.points[k], result.points[k + 1], isRepeat);
  return crossing;
}
