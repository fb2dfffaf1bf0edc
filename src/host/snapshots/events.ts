/** Unread events, and the pairs that touch, as a snapshot holds them. Their children lie apart, and may be absent. */
import { Event, Touch } from '../../generated/layout.ts';
import { EventKind } from '../../kernels/features/events/constants.ts';
import { SavedEvent, type Contents } from './contents.ts';

type SavedEvents = Pick<Contents, 'events' | 'eventChildren' | 'eventRemainders' | 'touches' | 'touchChildren'>;

/** `events` and `touches` are the buffers of those names. */
export function savedEvents(events: Uint32Array, touches: Uint32Array): SavedEvents {
  const count = events.length / Event.words;
  const saved = new Uint32Array(count * SavedEvent.words);
  const eventChildren = new Uint32Array(count * SavedEvent.childWords);
  const eventRemainders = new Uint32Array(3 * count);
  for (let event = 0, at = 0; event < count; event++, at += Event.words) {
    eventRemainders.set(events.subarray(at + Event.remainder, at + Event.remainder + 3), 3 * event);
    saved.set(events.subarray(at, at + Event.sensorChildren), event * SavedEvent.words);
    eventChildren.set(
      events.subarray(at + Event.sensorChildren, at + Event.children + 2),
      event * SavedEvent.childWords,
    );
  }
  const [ids, children]: number[][] = [[], []];
  for (let at = 0; at < touches.length; at += Touch.words) {
    if (!touches[at + Touch.isReported]) continue;
    ids.push(touches[at + Touch.a], touches[at + Touch.b]);
    children.push(touches[at + Touch.sensorChildren], touches[at + Touch.children], touches[at + Touch.children + 1]);
  }
  return {
    events: saved,
    eventChildren,
    eventRemainders,
    touches: Uint32Array.from(ids),
    touchChildren: Uint32Array.from(children),
  };
}

/**
 * The `events` buffer. Without solver state, every touching pair begins again in the next step. `endsAll` adds an end
 * event for each, which either cancels that begin or reports a real separation.
 */
export function restoredEvents(contents: Contents, endsAll: boolean): Uint32Array {
  const { events, eventChildren, eventRemainders, touches, touchChildren, steps } = contents;
  const [unread, ended] = [events.length / SavedEvent.words, endsAll ? touches.length / 2 : 0];
  const all = new Uint32Array((unread + ended) * Event.words);
  const setChildren = (at: number, children: Uint32Array | undefined, index: number): void =>
    all.set(
      children?.subarray(index * SavedEvent.childWords, (index + 1) * SavedEvent.childWords) ?? [],
      at + Event.sensorChildren,
    );
  for (let event = 0, at = 0; event < unread; event++, at += Event.words) {
    all.set(events.subarray(event * SavedEvent.words, event * SavedEvent.words + Event.sensorChildren), at);
    setChildren(at, eventChildren, event);
    all.set(eventRemainders?.subarray(3 * event, 3 * event + 3) ?? [], at + Event.remainder);
  }
  for (let pair = 0, at = unread * Event.words; pair < ended; pair++, at += Event.words) {
    all[at + Event.kind] = EventKind.end;
    all[at + Event.a] = touches[2 * pair];
    all[at + Event.b] = touches[2 * pair + 1];
    all[at + Event.passStamp] = 2 * (steps + 1);
    setChildren(at, touchChildren, pair);
  }
  return all;
}
