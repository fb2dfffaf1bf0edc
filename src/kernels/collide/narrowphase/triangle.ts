/** The narrow phase of a step, for the leaves that the midphase has listed. */
import { tgpu, d, std } from 'typegpu';
import { NONE } from '../../core/constants.ts';
import { wideKernel } from '../../core/kernel.ts';
import { side, smallest, squared } from '../../core/math/vector.ts';
import { POINT_CLEARANCE, SAME_NORMAL_SINE_SQUARED, SAME_SIDE_COSINE, SLOP } from '../../core/tolerances.ts';
import { Kind } from '../../shapes/registry.ts';
import { isCulled } from '../../shapes/storage/meshes.ts';
import { boundsOfTriangle, type Triangle } from '../../shapes/storage/triangles.ts';
import { Midphase } from '../midphase/state.ts';
import { POINT_COUNT, SENSOR, SENSOR_OVERLAP } from '../pairs/constants.ts';
import { Pairs } from '../pairs/state.ts';
import { isPoint } from '../reduce/points.ts';
import { advanceWith, StepContact } from './advance.ts';
import { triangleUnderBox } from './box-triangle.ts';
import { withTriangleForms } from './closed-forms.ts';
import { convexWith } from './convex.ts';
import { CollisionInput, inputOf } from './input.ts';
import { buildTriangleManifold, sideOf } from './triangle-manifold.ts';

/**
 * 1 or -1 for the side of a triangle on which the pair had a contact in the last step, or 0. A thin body's centre can
 * be pressed through the surface, or slide on to the next triangle while it is, and must come out where it went in.
 * With contacts on both sides it is the centre's, if that is far from the plane, and otherwise 0. In y is the side that most
 * contacts have, on any sheet.
 */
function sidesTouched(index: number, triangle: Triangle, height: number, size: d.v3f): d.v2f {
  'use gpu';
  const isFarFromPlane = 4 * height * height > squared(size);
  const up = triangle.normal;
  let touched = d.f32(0);
  let votes = d.f32(0);
  let voters = d.f32(0);
  for (let slot = Pairs.$.pairs[index].next; slot !== NONE; slot = Pairs.$.pairs[slot].next) {
    const manifold = Pairs.$.manifolds[slot];
    const facing = -std.dot(manifold.normal, up);
    if ((Pairs.$.pairs[slot].state & POINT_COUNT) === 0 || std.abs(facing) < SAME_SIDE_COSINE) continue;
    const separation = manifold.points[0].w - std.dot(manifold.normal, manifold.arm - Pairs.$.pairs[slot].offset);
    const onMesh = manifold.arm + manifold.points[0].xyz + manifold.normal * separation;
    // A contact with another sheet, beyond the body, is further from this plane than the centre is, or its thickness.
    const isThisSheet = std.abs(std.dot(onMesh - triangle.a, up)) <= std.max(std.abs(height), smallest(size)) + SLOP;
    if (isThisSheet) touched = side(facing);
    votes += side(facing);
    voters += 1;
    if (isFarFromPlane && touched === side(height)) return d.vec2f(touched);
  }
  return d.vec2f(touched * d.f32(std.abs(votes) === voters), std.sign(votes));
}

function triangleInputOf(index: number, triangle: number): CollisionInput {
  'use gpu';
  const input = inputOf(index, triangle);
  // As a constant, this lets a compiler drop the code for every other kind.
  input.b.kind = Kind.triangle;
  const bounds = boundsOfTriangle(input.b.triangle);
  input.b.size = (bounds.max - bounds.min) / 2;
  const up = input.b.triangle.normal;
  const height = std.dot(input.offset - input.b.triangle.a, up);
  const sides = sidesTouched(index, input.b.triangle, height, input.a.size);
  const touched = sides.x;
  input.usualSide = sides.y;
  input.side = std.select(touched, side(height), touched === 0);
  input.passing = d.u32(touched === 0 && std.dot(input.approach, up) > 0);
  input.isSideGuessed = d.u32(touched === 0);
  input.guess = up * -input.side;
  if (input.a.kind === Kind.point) input.a.size = d.vec3f(POINT_CLEARANCE);
  // An overlap of over half a thin shape's thickness may be from the wrong side, however small it is.
  input.shallow = std.min(input.shallow, smallest(input.a.size));
  return input;
}

const advance = advanceWith({
  collide: withTriangleForms(convexWith(false)),
  toManifold: buildTriangleManifold,
  sideOf,
  maxPoints: 4,
});

/** One leaf, which writes only itself. A sensor's leaves may all set the same flag of their pair. */
export const collideLeaves = wideKernel((at, isSensing) => {
  'use gpu';
  const leaf = Midphase.$.leaves[at];
  const input = triangleInputOf(leaf.pair, leaf.triangle);
  let found = StepContact();
  if (input.a.kind === Kind.box && isSensing === 0 && !isCulled(input.mesh)) {
    const contact = triangleUnderBox(input);
    found = StepContact({
      contact,
      arm: input.offset,
      gap: contact.gap,
      axis: d.vec4f(contact.normal, 0),
      count: 3 * d.u32(isPoint(contact.points[0])),
    });
  }
  if (found.count === 0) found = advance(leaf.pair, input, isSensing);
  else if (found.gap > input.reach) found.count = 0;
  if (isSensing !== 0) {
    if (found.count > 0) Pairs.$.pairs[leaf.pair].state = SENSOR | SENSOR_OVERLAP;
    return;
  }
  leaf.count = found.count;
  leaf.normal = d.vec3f(found.contact.normal);
  leaf.isFace = d.u32(squared(std.cross(found.contact.normal, input.b.triangle.normal)) < SAME_NORMAL_SINE_SQUARED);
  leaf.axis = d.vec4f(found.axis);
  leaf.arm = d.vec3f(found.arm);
  for (const k of tgpu.unroll(std.range(4))) leaf.points[k] = d.vec4f(found.contact.points[k]);
});
