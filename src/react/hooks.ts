import { useEffect, useLayoutEffect, useRef, type RefObject } from 'react';
import type { World } from '../index.ts';
import { usePhysics, type StepCallback } from './simulation.ts';

/** A ref to the value of the last render that was committed. */
export function useLatest<T>(value: T): RefObject<T> {
  const latest = useRef(value);
  useLayoutEffect(() => void (latest.current = value));
  return latest;
}

/** The world of the nearest `Physics`, for all that has no component. */
export function useWorld(): World<boolean> {
  return usePhysics().simulation.world;
}

function useStepCallback(when: 'beforeStep' | 'afterStep', callback: StepCallback): void {
  const callbacks = usePhysics().simulation[when];
  const latest = useLatest(callback);
  useEffect(() => {
    const call: StepCallback = (world) => latest.current(world);
    callbacks.add(call);
    return () => void callbacks.delete(call);
  }, [callbacks, latest]);
}

export function useBeforePhysicsStep(callback: StepCallback): void {
  useStepCallback('beforeStep', callback);
}

export function useAfterPhysicsStep(callback: StepCallback): void {
  useStepCallback('afterStep', callback);
}
