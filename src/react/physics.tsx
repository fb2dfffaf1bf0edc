import { useFrame, useThree } from '@react-three/fiber';
import { use, useEffect, useMemo, useState, type ReactNode } from 'react';
import { createWorld, type WorldOptions } from '../index.ts';
import { DebugView } from '../three/debug-view.ts';
import { useLatest } from './hooks.ts';
import type { AutoCollider } from './props.ts';
import { PhysicsContext, Simulation, usePhysics } from './simulation.ts';

export interface PhysicsProps {
  children?: ReactNode;
  /** Default `[0, -9.81, 0]`. */
  gravity?: readonly number[];
  /** Seconds. Default 1/60. A change makes a new world. */
  timeStep?: number;
  paused?: boolean;
  /** Whether to draw bodies between their last two steps. Default true. */
  interpolate?: boolean;
  /** Whether to draw colliders and joints. */
  debug?: boolean;
  /** What bodies make of their meshes. Default `'cuboid'`. */
  colliders?: AutoCollider;
  /** That of its `useFrame`. */
  updatePriority?: number;
  /** Default: the GPU if the canvas has a `WebGPURenderer` with a device, which it then shares, and otherwise the CPU. */
  backend?: 'cpu' | 'gpu';
  threads?: number;
}

const GRAVITY = [0, -9.81, 0];

function Debug(): ReactNode {
  const { simulation } = usePhysics();
  const scene = useThree((state) => state.scene);
  useEffect(() => {
    if (!simulation.isOpen) return undefined;
    const view = new DebugView(simulation.world, { colliders: true, joints: true });
    const draw = (): void => view.update();
    scene.add(view);
    simulation.drawers.add(draw);
    return () => {
      simulation.drawers.delete(draw);
      view.removeFromParent().dispose();
    };
  }, [simulation, scene]);
  return null;
}

function Running({ opening, ...props }: PhysicsProps & { opening: Promise<Simulation> }): ReactNode {
  const { gravity = GRAVITY, paused, interpolate = true, colliders = 'cuboid' } = props;
  const simulation = use(opening);
  const invalidate = useThree((state) => state.invalidate);
  const [x, y, z] = gravity;
  useEffect(() => {
    if (simulation.isOpen) simulation.world.setGravity([x, y, z]);
  }, [simulation, x, y, z]);
  useEffect(() => invalidate(), [invalidate, paused]);
  useFrame((_, seconds) => {
    if (!simulation.isOpen) return;
    const share = paused ? 1 : simulation.advance(seconds);
    simulation.draw(interpolate ? share : 1);
    if (!paused) invalidate();
  }, props.updatePriority);
  const physics = useMemo(() => ({ simulation, colliders }), [simulation, colliders]);
  return (
    <PhysicsContext value={physics}>
      {props.children}
      {props.debug && <Debug />}
    </PhysicsContext>
  );
}

/** Steps a world in each frame, and suspends until that is ready. An effect makes it, so a render that is thrown away leaks none. */
export function Physics(props: PhysicsProps): ReactNode {
  const { timeStep, backend, threads } = props;
  const renderer = useThree((state) => state.gl) as { init?(): Promise<unknown>; backend?: { device?: GPUDevice } };
  const latest = useLatest(props);
  const [opening, setOpening] = useState<Promise<Simulation>>();
  useEffect(() => {
    async function open(): Promise<Simulation> {
      await renderer.init?.();
      const device = backend === 'cpu' ? undefined : renderer.backend?.device;
      const where: WorldOptions = device ? { device } : { backend: backend ?? 'cpu', threads };
      return new Simulation(await createWorld({ ...where, timeStep, gravity: latest.current.gravity }));
    }
    const promise = open();
    setOpening(promise);
    // A failure is thrown where the promise is used.
    return () => void promise.then((simulation) => simulation.dispose()).catch(() => {});
  }, [renderer, timeStep, backend, threads, latest]);
  return opening && <Running {...props} opening={opening} />;
}
