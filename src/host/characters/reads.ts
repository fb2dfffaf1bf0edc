/** What characters have met, as users read it. */
import type { Backend, Job } from '../../backends/backend.ts';
import type { Eventually } from '../../backends/eventually.ts';
import { Character, CharacterReport, Obstacle as Layout } from '../../generated/layout.ts';
import { add, tripleAt } from '../../math/algebra.ts';
import { readLocation } from '../core/locations.ts';
import { jobOver } from '../core/slot-job.ts';
import { Table } from '../core/table.ts';
import type { Characters } from './characters.ts';

type Point = [number, number, number];

/** A place where a character has met a body. The normal points out of the body. */
export interface Obstacle {
  body: number;
  point: Point;
  normal: Point;
}

export interface CharacterState {
  /** Where the next step takes it. */
  position: Point;
  /** What it stands on, or `null` in the air or on too steep a slope. */
  ground: Obstacle | null;
  /** Of the ground under it, a conveyor's surface included. */
  groundVelocity: Point;
  /** Metres by which its top is lowered. */
  crouch: number;
  /** What it ran into on the way: the first eight. */
  obstacles: Obstacle[];
}

/** Places where characters have met bodies, with vectors end to end. */
export interface Obstacles {
  bodies: Uint32Array;
  points: Float64Array;
  normals: Float32Array;
}

/** What each character met in its last move. */
export interface CharacterStates {
  ids: Uint32Array;
  positions: Float64Array;
  /** One for each. The body is 0 in the air or on too steep a slope. */
  ground: Obstacles;
  groundVelocities: Float32Array;
  crouches: Float32Array;
  /** Those of character `i` are from `obstacleStarts[i]` up to `obstacleStarts[i + 1]`. */
  obstacles: Obstacles;
  obstacleStarts: Uint32Array;
}

const RECORD = CharacterReport.character;
const REMAINDER = 4;

const wordsOf = (floats: Float32Array): Uint32Array => new Uint32Array(floats.buffer, floats.byteOffset, floats.length);

const locationAt = (floats: Float32Array, at: number): Point => readLocation(floats, at, at + REMAINDER);

/** The words where the obstacles of the report at `at` start. */
function obstacleStartsOf(words: Uint32Array, at: number): number[] {
  const starts = [];
  for (let index = 0; index < words[at + RECORD + Character.obstacleCount]; index++)
    starts.push(at + RECORD + Character.obstacles + index * Layout.words);
  return starts;
}

export function stateOf(floats: Float32Array): CharacterState {
  const words = wordsOf(floats);
  const origin = locationAt(floats, RECORD + Character.origin);
  const vectorAt = (at: number): Point => [floats[at] + 0, floats[at + 1] + 0, floats[at + 2] + 0];
  const obstacleAt = (at: number): Obstacle => ({
    body: words[at + Layout.id],
    point: add(origin, tripleAt(floats, at + Layout.point)) as Point,
    normal: vectorAt(at + Layout.normal),
  });
  const ground = RECORD + Character.ground;
  return {
    position: locationAt(floats, CharacterReport.position),
    ground: words[ground + Layout.id] === 0 ? null : obstacleAt(ground),
    groundVelocity: vectorAt(RECORD + Character.groundVelocity),
    crouch: floats[RECORD + Character.crouched],
    obstacles: obstacleStartsOf(words, 0).map(obstacleAt),
  };
}

function obstaclesAt(floats: Float32Array, starts: number[]): Obstacles {
  const table = new Table(floats, Layout.words, 0).select(starts);
  const bodies = table.words(Layout.id);
  const points = new Float64Array(table.vectors(Layout.point));
  starts.forEach((start, index) => {
    if (bodies[index] === 0) return;
    const origin = locationAt(floats, start - (start % CharacterReport.words) + RECORD + Character.origin);
    for (let axis = 0; axis < 3; axis++) points[3 * index + axis] += origin[axis];
  });
  return { bodies, points, normals: table.vectors(Layout.normal) };
}

function statesOf(ids: Uint32Array, floats: Float32Array): CharacterStates {
  const words = wordsOf(floats);
  const table = new Table(floats, CharacterReport.words, ids.length);
  const [grounds, obstacles]: number[][] = [[], []];
  const obstacleStarts = new Uint32Array(ids.length + 1);
  for (let index = 0, at = 0; index < ids.length; index++, at += CharacterReport.words) {
    grounds.push(at + RECORD + Character.ground);
    obstacleStarts[index + 1] = obstacles.push(...obstacleStartsOf(words, at));
  }
  return {
    ids,
    positions: table.locations([CharacterReport.position, CharacterReport.position + REMAINDER]),
    ground: obstaclesAt(floats, grounds),
    groundVelocities: table.vectors(RECORD + Character.groundVelocity),
    crouches: table.floats(RECORD + Character.crouched),
    obstacles: obstaclesAt(floats, obstacles),
    obstacleStarts,
  };
}

/** The job that writes `characterReports`. */
export function reportJob(backend: Backend, characters: Characters, slots: ArrayLike<number>): Job {
  const requests = new Uint32Array(2 * slots.length);
  for (let at = 0; at < slots.length; at++) {
    requests[2 * at] = slots[at];
    requests[2 * at + 1] = characters.indexOf(slots[at]);
  }
  backend.reserve('characterReports', slots.length);
  return jobOver(backend, 'reportCharacters', requests, 0, {}, slots.length);
}

export function readCharacters(
  backend: Backend,
  characters: Characters,
  ids: Uint32Array,
  slots: Uint32Array,
): Eventually<CharacterStates> {
  const decode = (floats: Float32Array): CharacterStates => statesOf(ids, floats);
  return backend.fetch(reportJob(backend, characters, slots), {
    buffer: 'characterReports',
    elements: ids.length,
    decode,
  });
}
