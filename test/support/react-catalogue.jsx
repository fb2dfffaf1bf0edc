// Every collider and joint hook, each placed so that where it comes to rest has a closed form.
import { useRef } from 'react';
import * as Scree from 'scree/react';

const { RigidBody } = Scree;
const ORIGIN = [0, 0, 0];
const UPRIGHT = [0, 0, 0, 1];
const CORNERS = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((corner) => [1, 2, 4].map((bit) => (corner & bit ? 0.3 : -0.3)));
const FACES = [
  0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5,
];

const COLLIDERS = {
  roundCuboid: <Scree.RoundCuboidCollider args={[0.3, 0.2, 0.3, 0.05]} />,
  capsule: <Scree.CapsuleCollider args={[0.4, 0.15]} rotation={[0, 0, Math.PI / 2]} />,
  cylinder: <Scree.CylinderCollider args={[0.1, 0.4]} />,
  cone: <Scree.ConeCollider args={[0.35, 0.4]} />,
  hull: <Scree.ConvexHullCollider args={[CORNERS]} scale={[1, 0.5, 1]} />,
  trimesh: <Scree.TrimeshCollider args={[CORNERS, FACES]} />,
  mesh: (
    <Scree.MeshCollider type="hull">
      <mesh position={[0, -0.2, 0]}>
        <boxGeometry args={[0.8, 0.4, 0.8]} />
      </mesh>
    </Scree.MeshCollider>
  ),
};

/** Each holds a cube of 1 kg that starts a metre along x from a fixed body. */
const JOINTS = {
  fixed: (...bodies) => Scree.useFixedJoint(...bodies, [[1, 0, 0], UPRIGHT, ORIGIN, UPRIGHT]),
  spherical: (...bodies) => Scree.useSphericalJoint(...bodies, [ORIGIN, [-1, 0, 0]]),
  revolute: (...bodies) => Scree.useRevoluteJoint(...bodies, [ORIGIN, [-1, 0, 0], [0, 0, 1], [-0.5, 0.5]]),
  prismatic: (...bodies) => Scree.usePrismaticJoint(...bodies, [[1, 0, 0], ORIGIN, [0, 1, 0], [-0.7, 0.7]]),
  spring: (...bodies) => Scree.useSpringJoint(...bodies, [ORIGIN, ORIGIN, 1, 98.1, 5]),
};

function Hung({ name, z, load }) {
  const hook = useRef(null);
  JOINTS[name](hook, load);
  return (
    <group position={[0, 5, z]}>
      <RigidBody ref={hook} type="fixed" />
      <RigidBody ref={load} position={[1, 0, 0]} linearDamping={5}>
        <Scree.CuboidCollider args={[0.1, 0.1, 0.1]} mass={1} />
      </RigidBody>
    </group>
  );
}

export function Catalogue({ game }) {
  const refOf = (name) => (game.bodies[name] ??= { current: null });
  return (
    <>
      <Scree.CuboidCollider args={[9, 1, 9]} position={[0, -1, 0]} />
      {Object.entries(COLLIDERS).map(([name, collider], at) => (
        <RigidBody key={name} ref={refOf(name)} position={[2 * at - 7, 0.5, 7]} colliders={false}>
          {collider}
        </RigidBody>
      ))}
      {/* A step from 1 m up to 2 m, along x. */}
      <Scree.HeightfieldCollider args={[1, 3, [1, 1, 1, 1, 2, 2, 2, 2], { x: 6, y: 1, z: 2 }]} position={[0, 0, -7]} />
      <RigidBody ref={refOf('onHeightfield')} position={[2, 2.5, -7]}>
        <Scree.BallCollider args={[0.25]} />
      </RigidBody>
      {Object.keys(JOINTS).map((name, at) => (
        <Hung key={name} name={name} z={at} load={refOf(name)} />
      ))}
    </>
  );
}
