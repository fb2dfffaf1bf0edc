import type { Hit, World } from 'scree';
import { Plane, Vector3, type Ray } from 'three';
import type { Sample } from './sample.ts';
import { MouseJoint } from './mouse-joint.ts';
import { onKey } from './page.ts';
import type { Inspector } from './inspector.ts';
import { isTransparent } from './world-renderer.ts';

/** Pixels that the pointer may move within a click. */
const CLICK_SLOP = 4;
/** In metres, and in N·s for each m². */
const [BLAST_RADIUS, BLAST_IMPULSE] = [8, 4000];

/** The first body along a ray that is not transparent. */
async function pick(world: World<boolean>, { origin, direction }: Ray): Promise<Hit | null> {
  const ray = { origin: origin.toArray(), direction: direction.toArray() };
  const hit = await world.castRay(ray);
  if (!hit || !world.hasBody(hit.body) || !isTransparent(world.getBody(hit.body))) return hit;
  return (await world.castRay({ ...ray, types: ['dynamic', 'kinematic'] })) ?? hit;
}

/** A click selects a body. A drag pulls a dynamic one along, and otherwise turns the camera. B sets off a blast. */
export function addPointer(sample: Sample, inspector: Inspector): void {
  const { world, viewport, signal } = sample;
  const { canvas, camera, orbit, gizmo } = viewport;

  async function press(first: PointerEvent): Promise<void> {
    const gesture = new AbortController();
    const during = { signal: AbortSignal.any([signal, gesture.signal]) };
    let isClick = true;
    let drag: ((event: PointerEvent) => void) | undefined;
    let joint: MouseJoint | undefined;
    const released = new Promise<void>((resolve) => {
      for (const name of ['pointerup', 'pointercancel'])
        addEventListener(name, () => (gesture.abort(), resolve()), during);
    });
    const move = (event: PointerEvent): void => {
      isClick &&= Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) < CLICK_SLOP;
      if (!isClick) drag?.(event);
    };
    addEventListener('pointermove', move, during);

    const hit = await pick(world, viewport.rayAt(first).ray);
    if (hit && !gesture.signal.aborted && world.getBody(hit.body).type === 'dynamic') {
      const target = new Vector3().fromArray(hit.point);
      const plane = new Plane().setFromNormalAndCoplanarPoint(camera.getWorldDirection(new Vector3()), target);
      orbit.enabled = false;
      drag = (event): void => {
        joint ??= world.hasBody(hit.body) ? new MouseJoint(world, hit.body, target) : undefined;
        if (viewport.rayAt(event).ray.intersectPlane(plane, target)) joint?.moveTo(target);
      };
    }
    await released;
    orbit.enabled = true;
    joint?.release();
    if (isClick) inspector.select(hit?.body);
  }

  const onDown = (event: PointerEvent): void => {
    if (event.button === 0 && event.isPrimary && !gizmo.dragging) void sample.runTask(() => press(event));
  };
  canvas.addEventListener('pointerdown', onDown, { signal });

  let pointer: PointerEvent | undefined;
  canvas.addEventListener('pointermove', (event) => (pointer = event), { signal });
  async function blast(at: PointerEvent): Promise<void> {
    const { origin, direction } = viewport.rayAt(at).ray;
    const wet = await world.castRay({ origin: origin.toArray(), direction: direction.toArray(), sensors: true });
    const hit = wet && world.getBody(wet.body).fluid ? wet : await pick(world, viewport.rayAt(at).ray);
    if (hit) world.explode({ position: hit.point, radius: BLAST_RADIUS, impulse: BLAST_IMPULSE });
  }
  onKey((code) => code === 'KeyB' && pointer && void sample.runTask(() => blast(pointer!)), signal);
}
