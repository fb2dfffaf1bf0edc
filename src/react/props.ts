/** The components' props, and the options that they stand for. Defaults are Rapier's, so that an app keeps its tuning. */
import type { ThreeElements } from '@react-three/fiber';
import type { BodyChanges, BodyType, ChildMaterial, Locks } from '../index.ts';
import type { Handlers, SleepHandlers } from './handle.ts';

export type AutoCollider = 'ball' | 'cuboid' | 'hull' | 'trimesh' | false;
export type RigidBodyType = 'dynamic' | 'fixed' | 'kinematicPosition' | 'kinematicVelocity';
export const CoefficientCombineRule = { Average: 0, Min: 1, Multiply: 2, Max: 3 } as const;

/** On a body, these are for each of its colliders that does not have its own. */
export interface SurfaceProps extends Handlers {
  /** Default 0.5. */
  friction?: number;
  restitution?: number;
  frictionCombineRule?: number;
  restitutionCombineRule?: number;
  /** In kg/m³. Default 1. */
  density?: number;
  /** Of each collider, in the place of `density`. */
  mass?: number;
  sensor?: boolean;
  /** From `interactionGroups`. */
  collisionGroups?: number;
}

export type ObjectProps = Omit<ThreeElements['object3D'], 'ref' | 'type' | 'args'>;

export interface BodyProps extends SurfaceProps, SleepHandlers {
  type?: RigidBodyType;
  /** What to make of its meshes. Default: that of `Physics`. A dynamic body's `trimesh` is decomposed into hulls. */
  colliders?: AutoCollider;
  includeInvisible?: boolean;
  linearVelocity?: readonly number[];
  angularVelocity?: readonly number[];
  linearDamping?: number;
  angularDamping?: number;
  gravityScale?: number;
  canSleep?: boolean;
  lockRotations?: boolean;
  lockTranslations?: boolean;
  enabledRotations?: readonly [boolean, boolean, boolean];
  enabledTranslations?: readonly [boolean, boolean, boolean];
  /** Has no effect: every fast body gets continuous collision. */
  ccd?: boolean;
}

const HANDLERS = ['onCollisionEnter', 'onCollisionExit', 'onIntersectionEnter', 'onIntersectionExit'] as const;
const SURFACE = [
  'friction',
  'restitution',
  'frictionCombineRule',
  'restitutionCombineRule',
  'density',
  'mass',
  'sensor',
  'collisionGroups',
] as const;
const OWN = new Set<string>([
  ...HANDLERS,
  ...SURFACE,
  ...'type colliders includeInvisible linearVelocity angularVelocity linearDamping angularDamping gravityScale canSleep ccd'.split(
    ' ',
  ),
  ...'lockRotations lockTranslations enabledRotations enabledTranslations onSleep onWake'.split(' '),
]);
const UNSUPPORTED = [
  'onContactForce',
  'solverGroups',
  'dominanceGroup',
  'massProperties',
  'contactSkin',
  'activeCollisionTypes',
  'transformState',
];
const RULES = ['average', 'min', 'multiply', 'max'] as const;

export const BODY_TYPES: Record<RigidBodyType, BodyType> = {
  dynamic: 'dynamic',
  fixed: 'static',
  kinematicPosition: 'kinematic',
  kinematicVelocity: 'kinematic',
};

/** The props that are the three.js object's. It throws for one of Rapier's that would be lost. */
export function objectPropsOf(props: object): ObjectProps {
  const given = Object.entries(props).filter(([, value]) => value !== undefined);
  const [unsupported] = given.find(([name]) => UNSUPPORTED.includes(name)) ?? [];
  if (unsupported) throw new Error(`scree/react has no ${unsupported} prop`);
  return Object.fromEntries(given.filter(([name]) => !OWN.has(name)));
}

export const hasHandlers = (props: Handlers): boolean => HANDLERS.some((name) => props[name]);

/** It changes when the colliders must be made again. */
export const surfaceKeyOf = (props: SurfaceProps): string =>
  JSON.stringify([SURFACE.map((name) => props[name]), hasHandlers(props)]);

export function materialOf(own: SurfaceProps, body: SurfaceProps): ChildMaterial {
  const groups = own.collisionGroups ?? body.collisionGroups ?? 0xffffffff;
  return {
    friction: own.friction ?? body.friction ?? 0.5,
    restitution: Math.min(own.restitution ?? body.restitution ?? 0, 1),
    frictionCombine: RULES[own.frictionCombineRule ?? body.frictionCombineRule ?? 0],
    restitutionCombine: RULES[own.restitutionCombineRule ?? body.restitutionCombineRule ?? 0],
    sensor: own.sensor ?? body.sensor ?? false,
    group: groups >>> 16,
    mask: groups & 0xffff,
  };
}

const locksOf = (isLocked: boolean | undefined, enabled: BodyProps['enabledRotations']): Locks =>
  isLocked || (enabled ? [!enabled[0], !enabled[1], !enabled[2]] : false);

export function motionOf(props: BodyProps): BodyChanges {
  const { linearDamping = 0, angularDamping = 0, gravityScale = 1, canSleep = true } = props;
  return {
    linearDamping,
    angularDamping,
    gravityScale,
    canSleep,
    lockRotation: locksOf(props.lockRotations, props.enabledRotations),
    lockTranslation: locksOf(props.lockTranslations, props.enabledTranslations),
  };
}
