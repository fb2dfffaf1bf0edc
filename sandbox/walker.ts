import type { CharacterState } from 'scree';
import { Vector3 } from 'three';
import type { Clock } from './clock.ts';
import type { Exhibit } from './exhibit.ts';
import { onKey } from './page.ts';

/** In metres a second. */
const [PACE, JUMP] = [5, 5];
const UP = new Vector3(0, 1, 0);

/** Walks a body by the keys, relative to the camera, which follows it. */
export function addWalker(exhibit: Exhibit, clock: Clock, hero: number): void {
  const { world, stage, signal } = exhibit;
  const held = new Set<string>();
  onKey((code, event) => {
    held.add(code);
    if (code === 'Space') event.preventDefault();
  }, signal);
  addEventListener('keyup', ({ code }) => held.delete(code), { signal });
  addEventListener('blur', () => held.clear(), { signal });
  const any = (...codes: string[]): number => Number(codes.some((code) => held.has(code)));

  let rise = 0;
  let place: Vector3 | undefined;
  function land({ ground, position }: CharacterState): void {
    if (ground && rise <= 0) rise = JUMP * any('Space');
    place = new Vector3().fromArray(position);
    clock.isHeld = false;
  }

  // Each move is planned as soon as the step before it has been called for. On the GPU the next step waits for it.
  clock.afterStep.push(() => {
    if (!world.hasBody(hero) || world.getBody(hero).type !== 'kinematic') return;
    const ahead = stage.camera.getWorldDirection(new Vector3()).setY(0).normalize();
    const right = new Vector3()
      .crossVectors(ahead, UP)
      .multiplyScalar(any('KeyD', 'ArrowRight') - any('KeyA', 'ArrowLeft'));
    const velocity = ahead
      .multiplyScalar(any('KeyW', 'ArrowUp') - any('KeyS', 'ArrowDown'))
      .add(right)
      .setLength(PACE);
    rise += world.gravity[1] * world.timeStep;
    const displacement = velocity.setY(rise).multiplyScalar(world.timeStep).toArray();
    const moved = world.moveCharacter(hero, { displacement, types: ['static', 'kinematic'] });
    if (!(moved instanceof Promise)) return land(moved);
    clock.isHeld = true;
    void exhibit.attempt(() => moved.then(land).finally(() => (clock.isHeld = false)));
  });
  exhibit.onFrame((seconds) => place && stage.follow(place, 1 - Math.exp(-5 * seconds)));
}
