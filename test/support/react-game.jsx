import { useMemo, useRef } from 'react';
import { BallCollider, CuboidCollider, InstancedRigidBodies, RigidBody, useRopeJoint } from 'scree/react';

const INSTANCES = 50;

function Pendulum({ game }) {
  const hook = useRef(null);
  useRopeJoint(hook, game.bob, [[0, 0, 0], [0, 0, 0], 2]);
  return (
    <group position={[-6, 5, -4]}>
      <RigidBody ref={hook} type="fixed" />
      <RigidBody ref={game.bob} position={[0, -1.5, 0]}>
        <BallCollider args={[0.2]} />
      </RigidBody>
    </group>
  );
}

function Rain({ game, count = INSTANCES }) {
  const instances = useMemo(
    () =>
      Array.from({ length: count }, (_, key) => ({
        key,
        position: [(key % 10) / 4 - 1, 1.5, 2 + Math.floor(key / 10) / 4],
      })),
    [count],
  );
  return (
    <InstancedRigidBodies instances={instances}>
      <instancedMesh ref={game.matrices} args={[undefined, undefined, count]} frustumCulled={false}>
        <boxGeometry args={[0.2, 0.2, 0.2]} />
        <meshBasicMaterial color="red" />
      </instancedMesh>
    </InstancedRigidBodies>
  );
}

function Props({ game }) {
  const log = (text) => game.events.push(text);
  return (
    <>
      <RigidBody
        ref={game.ball}
        colliders="ball"
        position={[4, 3, 0]}
        userData={{ name: 'ball' }}
        onCollisionEnter={({ other }) => log(`ball hits ${other.rigidBodyObject.name}`)}
        onSleep={() => log('ball sleeps')}
      >
        <mesh name="ball">
          <sphereGeometry args={[0.5]} />
        </mesh>
      </RigidBody>
      <CuboidCollider
        sensor
        args={[1, 0.1, 1]}
        position={[4, 2, 0]}
        onIntersectionEnter={({ rigidBody }) => log(`gate senses ${rigidBody.userData.name}`)}
        onIntersectionExit={({ rigidBodyObject }) => log(`gate loses ${rigidBodyObject.userData.name}`)}
      />
      <group scale={0.5} position={[-4, 0.4, 0]}>
        <RigidBody>
          <mesh name="crate">
            <boxGeometry />
          </mesh>
        </RigidBody>
      </group>
      <Pendulum game={game} />
    </>
  );
}

export function Game({ game, hasProps, count }) {
  return (
    <>
      <RigidBody type="fixed" name="floor">
        <CuboidCollider args={[9, 1, 9]} position={[0, -1, 0]} />
      </RigidBody>
      <Rain game={game} count={count} />
      {hasProps && <Props game={game} />}
    </>
  );
}
