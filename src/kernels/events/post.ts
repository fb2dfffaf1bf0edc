import type { d } from 'typegpu';
import { buffers } from '../buffers.ts';
import { Counter, Journal } from '../constants.ts';
import { addToCounter } from '../counters.ts';
import { Event } from './schemas.ts';

/** Counts an event, or once there is room, writes it. The host puts them in order. */
export function post(event: d.Infer<typeof Event>, writes: number): void {
  'use gpu';
  if (writes === 0) addToCounter(Counter.events + Journal.needed, 1);
  else buffers.$.events[addToCounter(Counter.events + Journal.written, 1)] = Event(event);
}
