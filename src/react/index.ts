/** `scree/react`: components and hooks for React Three Fiber, with the habits of `@react-three/rapier`. */
export * from './colliders.tsx';
export type {
  CollisionEnterPayload,
  CollisionPayload,
  CollisionTarget,
  RigidBodyHandle,
  RigidBodyHandle as RapierRigidBody,
} from './handle.ts';
export { useAfterPhysicsStep, useBeforePhysicsStep, useWorld } from './hooks.ts';
export { InstancedRigidBodies, type InstancedRigidBodiesProps } from './instanced-rigid-bodies.tsx';
export type { InstancedRigidBodyProps } from './instances.ts';
export {
  useFixedJoint,
  usePrismaticJoint,
  useRevoluteJoint,
  useRopeJoint,
  useSphericalJoint,
  useSpringJoint,
  type JointHandle,
} from './joints.ts';
export { Physics, type PhysicsProps } from './physics.tsx';
export {
  CoefficientCombineRule,
  type AutoCollider,
  type BodyProps,
  type RigidBodyType,
  type SurfaceProps,
} from './props.ts';
export { RigidBody, type RigidBodyProps } from './rigid-body.tsx';
export { interactionGroups, type QuaternionLike, type Vector3Like } from './values.ts';
