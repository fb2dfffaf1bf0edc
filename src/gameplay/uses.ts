/** Finds what a user's kernel uses, by the fields and buffers that its WGSL names. That has only the functions that it calls. */
import { Use } from '../kernels/features/gameplay/constants.ts';
import { LAYOUT } from '../kernels/layout.ts';
import type { StoreDefinition } from '../options/kernels.ts';

const bindingOf = (buffer: string): RegExp =>
  new RegExp(`@binding\\(${LAYOUT.buffers.findIndex(({ name }) => name === buffer)}\\)`);

const SIGNS: Readonly<Record<Exclude<keyof typeof Use, 'data'>, RegExp>> = {
  states: /\.actor(Position|Rotation|Velocity|Spin)\b/,
  setsData: /\bfn dataToSet/,
  contacts: bindingOf('touches'),
  searches: bindingOf('entries'),
  neighbours: /\bfn nextNeighbour/,
  acts: /\.actions\b/,
  spawns: /\.spawnPose\b/,
  pushesOthers: /\.isPending\b/,
  grounds: /\.characterGround\b/,
  characters: /\.character(Stride|Crouch)\b/,
  vehicles: /\.vehicleControls\b/,
  motors: /\.motorCommand\b/,
  appends: /\bfn roomToAppend/,
  bounces: /\bfn setRestitution/,
  editsContacts: /\.changes \|=/,
};

export function usesOf(shader: string, stores: readonly StoreDefinition[]): number {
  const hasData = stores.some(({ kind }) => kind === 'data') || /\bfn lifeAt/.test(shader);
  return Object.entries(SIGNS).reduce(
    (uses, [name, sign]) => uses | (sign.test(shader) ? Use[name as keyof typeof Use] : 0),
    hasData ? Use.data : 0,
  );
}
