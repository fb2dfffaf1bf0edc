/**
 * A joint's rows are chosen by its kind and modes. The solvers take those as an argument, and are called with constants for
 * the commonest forms. The compiler then drops the rows, branches and products with 0 that each does not need.
 */
import { d } from 'typegpu';
import { hasFlag } from '../../core/bodies/flags.ts';
import { ALL_ANGULAR, ALL_LINEAR, ALL_LOCKED, ANGULAR, AXES, JointKind, Mode, TILTS } from './constants.ts';
import { Joints } from './state.ts';

/** `locked` and `driven` have a bit for each axis. With `slides`, the angular rows come first. */
export const Form = d.struct({ kind: d.u32, locked: d.u32, driven: d.u32, slides: d.bool });
export type Form = d.Infer<typeof Form>;

export function formOf(index: number): Form {
  'use gpu';
  const link = Joints.$.links[index];
  return Form({
    kind: link.kind,
    locked: link.modes & ALL_LOCKED,
    driven: (link.modes >>> AXES) & ALL_LOCKED,
    slides: hasFlag(link.modes, Mode.slides),
  });
}

export function isWeld(form: Form): boolean {
  'use gpu';
  return form.locked === ALL_LOCKED;
}

/** The forms that a solver may be specialised for. `mayDrive` has the axes that may be driven. */
const COMMON = {
  point: { kind: JointKind.ball, locked: ALL_LINEAR, mayDrive: 0 },
  ball: { kind: JointKind.ball, locked: ALL_LINEAR, mayDrive: ALL_ANGULAR },
  hinge: { kind: JointKind.generic, locked: ALL_LINEAR | TILTS, mayDrive: 1 << ANGULAR },
  weld: { kind: JointKind.generic, locked: ALL_LOCKED, mayDrive: 0 },
  rod: { kind: JointKind.distance, locked: 1, mayDrive: 0 },
} as const;

type Work = (index: number, argument: number) => number;

/** Makes a function that calls `work` with a joint's form, in which all that can be is constant if it is one of these. */
export function byForm(
  names: readonly (keyof typeof COMMON)[],
  work: (index: number, form: Form, argument: number) => number,
): Work {
  if (names.length === 0) {
    return (index, argument) => {
      'use gpu';
      return work(index, formOf(index), argument);
    };
  }
  const { kind, locked, mayDrive } = COMMON[names[0]];
  const otherwise = byForm(names.slice(1), work);
  return (index, argument) => {
    'use gpu';
    const form = formOf(index);
    if (form.kind !== kind || form.locked !== locked || (form.driven | mayDrive) !== mayDrive)
      return otherwise(index, argument);
    return work(index, Form({ kind, locked, driven: form.driven & mayDrive, slides: false }), argument);
  };
}
