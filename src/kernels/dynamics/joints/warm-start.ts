/** Applies the changes of velocity that joints gave in the last pass again. These are free of races as the solves are. */
import { tgpu, d, std } from 'typegpu';
import { hasFlag } from '../../core/bodies/flags.ts';
import { kernel, wideKernel } from '../../core/kernel.ts';
import { SpatialVector } from '../../core/math/spatial.ts';
import { markOrder } from './articulation.ts';
import { mayBuckle, tellBody } from './buckling.ts';
import { JointKind, Mode } from './constants.ts';
import { addVelocity, isMovable, responseOf, stableInertiaOf } from './ends.ts';
import { overList } from './lists.ts';
import { Joints } from './state.ts';

/** Gives a change to a body of the link `held`, which is a gear's joint, or else the link itself. */
function warmEnd(index: number, held: number, end: number, change: SpatialVector): void {
  'use gpu';
  const link = Joints.$.links[index];
  const body = Joints.$.jointedBodies[Joints.$.links[held].records[end]];
  addVelocity(Joints.$.links[held].slots[end], change);
  if (link.kind !== JointKind.gear)
    body.stableInertia += stableInertiaOf(link.impulse.linear, link.armLengths[end], link.substep);
  body.isDriven |= d.u32(hasFlag(link.modes, Mode.drives));
}

/** One list of joints. */
export const warmJoints = wideKernel(
  overList((index) => {
    'use gpu';
    const link = Joints.$.links[index];
    if (Joints.$.jointSpecs[link.joint].valence === 0) markOrder(index);
    for (const end of tgpu.unroll(std.range(2))) {
      if (isMovable(link.records[end])) {
        const linear = responseOf(link.records[end], link.impulse).linear * (2 * end - 1);
        warmEnd(index, index, d.u32(end), SpatialVector({ linear, angular: link.spinChanges[end] }));
        if (mayBuckle(index)) tellBody(index, d.u32(end));
      } else {
        link.spinChanges[end] = d.vec3f();
      }
    }
  }),
);

/** One list of gears and pulleys. A pulley's bodies have the first and the third of its four changes. */
export const warmCouplings = kernel(
  overList((index) => {
    'use gpu';
    const link = Joints.$.links[index];
    const spec = Joints.$.jointSpecs[link.joint];
    const isGear = link.kind === JointKind.gear;
    for (let at = d.u32(0); at < 4; at += std.select(d.u32(2), d.u32(1), isGear)) {
      let held = d.u32(index);
      if (isGear) held = Joints.$.joints[std.select(spec.a, spec.b, at >= 2)].link;
      const end = std.select(at >>> 1, at & 1, isGear);
      if (isMovable(Joints.$.links[held].records[end]))
        warmEnd(index, held, end, Joints.$.joints[link.joint].changes[at]);
      else Joints.$.joints[link.joint].changes[at] = SpatialVector();
    }
  }),
);
