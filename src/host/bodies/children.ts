/** Adds, changes and removes the children of a body. One that is not a compound has its shape as child 0. */
import type { Backend } from '../../backends/backend.ts';
import { Kind } from '../../generated/layout.ts';
import { InputError } from '../../input/error.ts';
import { invert, rotate, tripleAt } from '../../math/algebra.ts';
import { childIn } from '../../shapes/child-trie.ts';
import { childrenOf, inherit } from '../../shapes/compound.ts';
import type { ChildChanges, CompoundChild } from '../../shapes/core/shape.ts';
import { describedChild, editedCompound, nextNumberOf } from '../../shapes/edited-compound.ts';
import { slotOfId } from '../core/ids.ts';
import { jobOver } from '../core/slot-job.ts';
import type { Bodies } from './bodies.ts';
import { massOf } from './mass.ts';

interface Host {
  readonly bodies: Bodies;
  readonly stepper: { readonly settings: { readonly timeStep: number } };
}

function replace(where: string, { bodies, stepper }: Host, slot: number, number: number, child?: CompoundChild): void {
  const { shape } = bodies.definitionOf(slot);
  if (shape.kind === Kind.plane) throw new InputError(`${where}: id names a plane, which must be a body of its own`);
  const edited = editedCompound(where, bodies.geometry.shapeCache, shape, number, child);
  bodies.replaceChild(where, slot, edited, number, stepper.settings.timeStep);
}

function existingChild(where: string, { bodies }: Host, slot: number, number: number): CompoundChild {
  const child = describedChild(bodies.definitionOf(slot).shape, number);
  if (!child) throw new InputError(`${where}: child ${number} has been removed, or is not a child of this body`);
  return child;
}

export function addChild(host: Host, id: number, child: CompoundChild): number {
  const slot = host.bodies.ids.slotOf('addChild', id);
  const number = nextNumberOf(host.bodies.definitionOf(slot).shape);
  replace('addChild', host, slot, number, child);
  return number;
}

export function setChild(host: Host, id: number, number: number, changes: ChildChanges): void {
  const slot = host.bodies.ids.slotOf('setChild', id);
  const child = existingChild('setChild', host, slot, number);
  for (const [name, value] of Object.entries(changes))
    if (value !== undefined) Object.assign(child, { [name]: value ?? undefined });
  replace('setChild', host, slot, number, child);
}

export function removeChild(host: Host, id: number, number: number): void {
  const slot = host.bodies.ids.slotOf('removeChild', id);
  existingChild('removeChild', host, slot, number);
  replace('removeChild', host, slot, number);
}

/** Gives the id of the new body. If the old one was given a mass, the two share it. */
export function detachChild(host: Host & { readonly backend: Backend }, id: number, number: number): number {
  const { backend, bodies } = host;
  const slot = bodies.ids.slotOf('detachChild', id);
  existingChild('detachChild', host, slot, number);
  const old = bodies.definitionOf(slot);
  const { shape, pose, material: own } = childIn(childrenOf(old.shape), number)!;
  const { oneWay: _, surfaceVelocity, ...material } = inherit(old.material, own);
  const rest = editedCompound('detachChild', bodies.geometry.shapeCache, old.shape, number, undefined);
  const [whole, kept] = [old.shape, rest].map((each) => massOf({ ...old, shape: each, mass: undefined }));
  const given = old.type === 'dynamic' && Number.isFinite(old.mass) && kept < whole ? old.mass : undefined;
  const options = {
    ...material,
    ...pose,
    shape: shape.source,
    density: own?.density ?? old.density,
    mass: given && given * (1 - kept / whole),
    surfaceVelocity: surfaceVelocity && rotate(invert(pose).rotation, tripleAt(surfaceVelocity)),
  };
  const [detached] = bodies.add('detachChild', options, 1);
  bodies.edits.flush();
  backend.run(jobOver(backend, 'placeDetached', Uint32Array.of(slotOfId(detached)), slot));
  try {
    bodies.replaceChild('detachChild', slot, rest, number, host.stepper.settings.timeStep);
  } catch (error) {
    bodies.remove('detachChild', [slotOfId(detached)]);
    throw error;
  }
  if (given) bodies.set('detachChild', [slot], { mass: (given * kept) / whole });
  return detached;
}
