import type { Hit, World } from 'scree';
import { Plane, Vector3, type Ray } from 'three';
import type { Exhibit } from './exhibit.ts';
import { Hand } from './hand.ts';
import type { Inspector } from './inspector.ts';
import { isGlass } from './picture.ts';

/** Pixels that the pointer may move within a click. */
const CLICK_SLOP = 4;

/** The first body along a ray that is not drawn as glass. */
async function pick(world: World<boolean>, { origin, direction }: Ray): Promise<Hit | null> {
  const ray = { origin: origin.toArray(), direction: direction.toArray() };
  const hit = await world.castRay(ray);
  if (!hit || !world.hasBody(hit.body) || !isGlass(world.getBody(hit.body))) return hit;
  return (await world.castRay({ ...ray, types: ['dynamic', 'kinematic'] })) ?? hit;
}

/** A click selects a body. A drag pulls a dynamic one along, and otherwise turns the camera. */
export function addPointer(exhibit: Exhibit, inspector: Inspector): void {
  const { world, stage, signal } = exhibit;
  const { canvas, camera, orbit, gizmo } = stage;

  async function press(first: PointerEvent): Promise<void> {
    const gesture = new AbortController();
    const during = { signal: AbortSignal.any([signal, gesture.signal]) };
    let isClick = true;
    let drag: ((event: PointerEvent) => void) | undefined;
    let hand: Hand | undefined;
    const released = new Promise<void>((resolve) => {
      for (const name of ['pointerup', 'pointercancel'])
        addEventListener(name, () => (gesture.abort(), resolve()), during);
    });
    const move = (event: PointerEvent): void => {
      isClick &&= Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) < CLICK_SLOP;
      if (!isClick) drag?.(event);
    };
    addEventListener('pointermove', move, during);

    const hit = await pick(world, stage.rayAt(first).ray);
    if (hit && !gesture.signal.aborted && world.getBody(hit.body).type === 'dynamic') {
      const place = new Vector3().fromArray(hit.point);
      const plane = new Plane().setFromNormalAndCoplanarPoint(camera.getWorldDirection(new Vector3()), place);
      orbit.enabled = false;
      drag = (event): void => {
        hand ??= world.hasBody(hit.body) ? new Hand(world, hit.body, place) : undefined;
        if (stage.rayAt(event).ray.intersectPlane(plane, place)) hand?.moveTo(place);
      };
    }
    await released;
    orbit.enabled = true;
    hand?.letGo();
    if (isClick) inspector.select(hit?.body);
  }

  const onDown = (event: PointerEvent): void => {
    if (event.button === 0 && event.isPrimary && !gizmo.dragging) void exhibit.attempt(() => press(event));
  };
  canvas.addEventListener('pointerdown', onDown, { signal });
}
