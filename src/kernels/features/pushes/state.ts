import { d } from 'typegpu';
import { defineStage } from '../../core/stage.ts';

/** Of a body's sums: the three of its linear impulse, the three of its angular one, and then two that their user chooses. */
export const SUMS = 8;

/** What many invocations give one body, in fixed point. It is all zeros between uses. */
export const Push = d.struct({ words: d.arrayOf(d.atomic(d.i32), 2 * SUMS), isPending: d.atomic(d.u32) });

export const Pushes = defineStage({ buffers: { pushes: { element: Push, zeroed: true } } });
