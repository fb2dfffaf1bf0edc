import { d } from 'typegpu';
import { defineStage } from '../../core/stage.ts';

/** `position` and `remainder` are a `Location`. */
const Blast = d.struct({ position: d.vec3f, radius: d.f32, remainder: d.vec3f, impulse: d.f32, mask: d.u32 });

export const Blasts = defineStage({ buffers: { blast: { element: Blast } }, records: { Blast } });
