/** Every type of joint as six axes, in the order that the kernels take them. */
import { ANGULAR, JointKind, Mode } from '../../kernels/dynamics/joints/constants.ts';
import type { BodyJointOptions, JointAxis, JointOptions } from '../../options/joints.ts';

/** For each of the kernels' x, y and z: which of the frame's axes it is, and 1, or -1 if it is reversed. */
export type Order = readonly (readonly [axis: number, sign: number])[];

export interface Axes {
  readonly kind: number;
  /** x, y and z of translation, then of rotation. */
  readonly axes: readonly JointAxis[];
  readonly order: Order;
}

const SAME: Order = [0, 1, 2].map((axis) => [axis, 1]);
const LOCKED: readonly JointAxis[] = ['locked', 'locked', 'locked'];
const FREE: readonly JointAxis[] = ['free', 'free', 'free'];

const isDriven = (axis: JointAxis): boolean =>
  typeof axis === 'object' && Boolean(axis.limits ?? axis.motor ?? axis.spring);

/** How far an axis is likely to turn. */
function rangeOf(axis: JointAxis): number {
  if (typeof axis === 'string') return axis === 'locked' ? 0 : 4;
  if (axis.limits) return Math.max(-axis.limits[0], axis.limits[1]) < Math.PI / 2 ? 1 : 3;
  return axis.spring || axis.motor?.position !== undefined ? 2 : 4;
}

/**
 * A joint turns about a's z, then about y, and then about b's x. Only y cannot turn far, so it is the axis with the least
 * range, and x the one with the most. So a wheel spins about its own axle, and is steered about the chassis' vertical.
 */
function orderFor(linear: readonly JointAxis[], angular: readonly JointAxis[]): Order {
  const ranges = (angular.every((axis) => axis === 'locked') ? linear : angular).map(rangeOf);
  const [y, z, x] = [1, 2, 0].toSorted((p, q) => ranges[p] - ranges[q]);
  return [
    [x, 1],
    [y, (x + 1) % 3 === y ? 1 : -1],
    [z, 1],
  ];
}

function genericAxes(options: BodyJointOptions): Axes {
  const [linear, angular] = [options.linear ?? LOCKED, options.angular ?? LOCKED];
  const order = orderFor(linear, angular);
  return {
    kind: JointKind.generic,
    order,
    axes: [linear, angular].flatMap((three) => order.map(([axis]) => three[axis])),
  };
}

export function axesOf(options: JointOptions): Axes {
  const preset = (kind: number, ...axes: JointAxis[]): Axes => ({ kind, axes, order: SAME });
  switch (options.type) {
    case 'generic':
      return genericAxes(options);
    case 'fixed':
      return preset(JointKind.generic, ...LOCKED, ...LOCKED);
    case 'hinge':
      return preset(JointKind.generic, ...LOCKED, options, 'locked', 'locked');
    case 'slider':
      return preset(JointKind.generic, options, 'locked', 'locked', ...LOCKED);
    case 'ball':
      // The second angular row is how far it has swung past its cone.
      return preset(
        JointKind.ball,
        ...LOCKED,
        options,
        (options.swing ?? undefined) === undefined ? 'free' : CONE,
        'free',
      );
    case 'distance':
      return preset(JointKind.distance, isDriven(options) ? options : 'locked', 'free', 'free', ...FREE);
    default:
      return preset(JointKind[options.type], 'locked', 'free', 'free', ...FREE);
  }
}

const CONE = { limits: [-2 * Math.PI, 0] };

export function modesOf({ kind, axes }: Axes, { friction, drive }: JointOptions): number {
  const hasOneAxis = kind !== JointKind.generic && kind !== JointKind.ball;
  let modes = 0;
  axes.forEach((axis, at) => {
    if (axis === 'locked') modes |= Mode.locked << at;
    else if (isDriven(axis) || ((friction || drive) && !hasOneAxis)) modes |= Mode.driven << at;
  });
  const slides =
    axes.slice(ANGULAR).every((axis) => axis === 'locked') && axes.slice(0, ANGULAR).some((axis) => axis !== 'locked');
  const turning =
    kind === JointKind.ball ? [axes[ANGULAR + 1]] : axes.slice(ANGULAR).filter((axis) => axis !== 'locked');
  const rocks = turning.length > 0 && turning.every((axis) => typeof axis === 'object' && axis.limits);
  const motors = axes.some((axis) => typeof axis === 'object' && axis.motor && axis.motor.maxForce !== 0);
  const drives = drive || axes.some((axis) => typeof axis === 'object' && (axis.motor ?? axis.spring));
  return (
    modes |
    (drives ? Mode.drives : 0) |
    (slides ? Mode.slides : 0) |
    (rocks ? Mode.rocks : 0) |
    (friction || motors ? Mode.brakes : 0) |
    (motors ? Mode.motors : 0)
  );
}
