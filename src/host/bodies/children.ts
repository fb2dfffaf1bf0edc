/** Adds, changes and removes the children of a body. One that is not a compound has its shape as child 0. */
import { Kind } from '../../generated/layout.ts';
import { InputError } from '../../input/error.ts';
import type { ChildChanges, CompoundChild } from '../../shapes/core/shape.ts';
import { describedChild, editedCompound, nextNumberOf } from '../../shapes/edited-compound.ts';
import type { Bodies } from './bodies.ts';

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
