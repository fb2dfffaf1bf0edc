/** Makes joints of a file's limits and drives. */
import type { AxisOptions, BodyJointOptions, JointAxis, Spring } from '../index.ts';
import { InputError } from '../input/error.ts';
import { determinantOf, rigidPartOf } from '../math/affine.ts';
import { AXES, composeRotations, rotate, rotationToAxes, type Triple } from '../math/algebra.ts';
import type { Node } from './nodes.ts';
import type { Drive, Limit } from './schema.ts';

/** The mass that a drive along or about a direction of the world moves. */
export type MassAlong = (type: Drive['type'], direction: Triple) => number;

/** A side of a range that has no bound. */
const UNBOUNDED = 1e9;

const boundsOf = ({ min = -UNBOUNDED, max = UNBOUNDED }: Limit): number[] =>
  [min, max].map((bound) => Math.min(Math.max(bound, -UNBOUNDED), UNBOUNDED));

/** A limit on one axis, or on a distance. A soft one can be honoured only as a spring about one position. */
function restrict(axis: AxisOptions, [min, max]: number[], { stiffness, damping }: Limit): AxisOptions {
  if (stiffness === undefined) {
    const limits = [Math.max(min, axis.limits?.[0] ?? min), Math.min(max, axis.limits?.[1] ?? max)];
    if (limits[0] > limits[1]) throw new InputError('its limits leave no position for an axis');
    return { ...axis, limits };
  }
  if (min !== max) throw new InputError('a limit with a stiffness can be honoured only if its min and max are equal');
  return sprung(axis, { stiffness, damping, position: min });
}

function sprung(axis: AxisOptions, spring: Spring): AxisOptions {
  if (axis.spring) throw new InputError('two drives or soft limits on one axis cannot be honoured');
  return { ...axis, spring };
}

function stateOf(axis: AxisOptions): JointAxis {
  if (axis.limits?.[0] === 0 && axis.limits[1] === 0) return 'locked';
  return axis.limits || axis.spring ? axis : 'free';
}

/** A mirror reverses the x of a node's rigid frame, and so its travel along x and its turns about y and z. */
function mirrored(axis: AxisOptions): AxisOptions {
  const { limits, spring } = axis;
  return {
    ...(limits && { limits: [0 - limits[1], 0 - limits[0]] }),
    ...(spring && {
      spring: { ...spring, position: 0 - (spring.position ?? 0), velocity: 0 - (spring.velocity ?? 0) },
    }),
  };
}

interface Constraints {
  linear: AxisOptions[];
  angular: AxisOptions[];
  distance?: AxisOptions;
  cone?: { axis: number; swing: number };
}

function constraintsOf(limits: readonly Limit[]): Constraints {
  const found: Constraints = { linear: [{}, {}, {}], angular: [{}, {}, {}] };
  for (const limit of limits) {
    if (!limit.linearAxes === !limit.angularAxes)
      throw new InputError('a limit must have one of linearAxes and angularAxes');
    const type = limit.linearAxes ? 'linear' : 'angular';
    const axes = [...new Set(limit.linearAxes ?? limit.angularAxes)];
    const [min, max] = boundsOf(limit);
    const isOpen = min <= 0 && max >= (type === 'linear' ? UNBOUNDED : Math.PI);
    if (axes.length === 1) found[type][axes[0]] = restrict(found[type][axes[0]], [min, max], limit);
    else if (max === 0) for (const axis of axes) found[type][axis] = restrict(found[type][axis], [0, 0], limit);
    else if (isOpen) continue;
    else if (type === 'linear' && axes.length === 3)
      found.distance = restrict(found.distance ?? {}, [Math.max(min, 0), max], limit);
    else if (type === 'angular' && axes.length === 2 && min <= 0 && limit.stiffness === undefined && !found.cone)
      found.cone = { axis: 3 - axes[0] - axes[1], swing: max };
    else
      throw new InputError(
        `its limit on the ${type}Axes [${axes}] from ${limit.min} to ${limit.max} cannot be honoured`,
      );
  }
  return found;
}

/** The joints between the frames of two nodes, without their bodies. Positions are of the second in the first. */
export function jointsOf(
  { limits = [], drives = [] }: { limits?: Limit[]; drives?: Drive[] },
  nodes: readonly Node[],
  massAlong: MassAlong,
): Omit<BodyJointOptions, 'a'>[] {
  const [first, second] = nodes.map(({ world }) => rigidPartOf(world));
  const found = constraintsOf(limits);
  for (const { type, mode, axis, maxForce, positionTarget, velocityTarget, stiffness = 0, damping = 0 } of drives) {
    if (stateOf(found[type][axis]) === 'locked') continue;
    const mass = mode === 'force' ? 1 : massAlong(type, rotate(first.rotation, AXES[axis]));
    const spring = {
      stiffness: mass * stiffness,
      damping: mass * damping,
      position: positionTarget,
      velocity: velocityTarget,
    };
    found[type][axis] = sprung(found[type][axis], {
      ...spring,
      ...(maxForce !== undefined && maxForce < 1e30 && { maxForce }),
    });
  }
  const isMirrored = determinantOf(nodes[0].world) < 0;
  const linear = found.linear.map((axis, at) => stateOf(isMirrored && at === 0 ? mirrored(axis) : axis));
  const angular = found.angular.map((axis, at) => stateOf(isMirrored && at > 0 ? mirrored(axis) : axis));
  const anchors = { anchor: first.position, anchorB: second.position };
  const { distance, cone } = found;
  const rope = distance ? [{ type: 'distance' as const, ...anchors, ...distance }] : [];
  if (!cone) {
    const isIdle = distance && [...linear, ...angular].every((axis) => axis === 'free');
    return isIdle
      ? rope
      : [
          { type: 'generic', ...anchors, rotation: first.rotation, rotationB: second.rotation, linear, angular },
          ...rope,
        ];
  }
  if (linear.some((axis) => axis !== 'locked') || angular.some((axis, at) => at !== cone.axis && axis !== 'free'))
    throw new InputError('a cone can be honoured only with its pivot locked, and no other limit or drive on its swing');
  const [x, y, z] = [0, 1, 2].map((next) => AXES[(cone.axis + next) % 3]);
  const [rotation, rotationB] = [first, second].map((frame) =>
    composeRotations(frame.rotation, rotationToAxes(x, y, z)),
  );
  const twist = angular[cone.axis];
  return [
    {
      type: 'ball',
      ...anchors,
      rotation,
      rotationB,
      swing: cone.swing,
      ...(twist === 'locked' ? { limits: [0, 0] } : twist === 'free' ? {} : twist),
    },
  ];
}
