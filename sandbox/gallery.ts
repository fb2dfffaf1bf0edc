/** How the sandbox presents the scenes. */
import type { BodyDescription } from 'scree';
import { Group } from '../scenes/drone-rules.ts';

export interface GalleryEntry {
  readonly title: string;
  readonly about: string;
  /** The default counts on the CPU and on the GPU. */
  readonly counts: readonly [number, number];
  /** The camera's direction from the scene. Its length scales the distance. */
  readonly from?: readonly [number, number, number];
  /** The camera's distance in metres, if that is not to suit the scene's size. */
  readonly distance?: number;
  /** What the camera looks at, if not the middle. */
  readonly at?: readonly [number, number, number];
  /** `index` is the body's index in the scene. */
  readonly colorOf?: (body: BodyDescription, index: number) => number | undefined;
}

export const LAB = 'lab';

const POOL_BALLS = [0xf6c324, 0x2458d6, 0xe2372f, 0x6d3bb5, 0xf57f20, 0x8c2430, 0x1b1b1f];
const TEAMS: Record<number, number> = { [Group.red]: 0xff5c4d, [Group.blue]: 0x4db5ff };
const FELT = 0x17805a;
const WOOD = 0x6b4a35;
const STONE = 0xc9b99f;

export const GALLERY: ReadonlyMap<string, GalleryEntry> = new Map<string, GalleryEntry>([
  ['pile', { title: 'Pile', about: 'Cubes, spheres and ellipsoids, dropped into a bin.', counts: [3000, 50_000] }],
  [
    'mixed',
    {
      title: 'Elastic box',
      about: 'Seven kinds of shape, with no friction and no loss.',
      counts: [500, 20_000],
      from: [0.6, 0.4, 0.95],
    },
  ],
  ['box-pile', { title: 'Boxes', about: 'Ten layers of tumbled cubes.', counts: [3000, 100_000] }],
  ['hull-pile', { title: 'Rocks', about: 'Thirty-two convex hulls.', counts: [2000, 30_000] }],
  [
    'compound-pile',
    { title: 'Compounds', about: 'Crosses and dumbbells, each of three parts.', counts: [1000, 15_000] },
  ],
  [
    'props',
    {
      title: 'Concave props',
      about: 'Rings with no joints, and cups of marbles. Drop in a model of your own, as a prop.',
      counts: [100, 2500],
      from: [0.2, 0.25, 0.55],
    },
  ],
  [
    'terrain',
    { title: 'Terrain', about: 'Bodies that roll on a triangle mesh.', counts: [1000, 10_000], from: [0.3, 0.3, 0.55] },
  ],
  [
    'pyramids',
    {
      title: 'Pyramids',
      about: 'Drag a cube out, or throw one at them.',
      counts: [1260, 42_000],
      from: [0.55, 0.3, 0.7],
    },
  ],
  [
    'cradle',
    {
      title: 'Newton’s cradle',
      about: 'The blow passes through the row to the last ball.',
      counts: [5, 5],
      from: [0.25, 0.25, 1],
      at: [0, 1.7, 0],
      colorOf: ({ type }) => (type === 'dynamic' ? 0xdfe5ee : undefined),
    },
  ],
  [
    'billiards',
    {
      title: 'Billiards',
      about: 'The break. Drag and throw a ball to play on.',
      counts: [16, 16],
      from: [0.25, 0.6, 0.6],
      colorOf: ({ type, friction }, index) =>
        type === 'static' ? (friction === 0.8 ? FELT : WOOD) : index === 8 ? 0xffffff : POOL_BALLS[index % 7],
    },
  ],
  [
    'ragdolls',
    {
      title: 'Ragdolls',
      about: 'Thirteen parts each, on joints with limits.',
      counts: [528, 22_000],
      from: [0.17, 0.2, 0.28],
    },
  ],
  [
    'chains',
    {
      title: 'Chains',
      about: 'Fifty links each, with a hundred times a link’s mass on the end.',
      counts: [510, 5100],
      from: [0.9, 0.4, 1.1],
      at: [0, 7, 0],
    },
  ],
  [
    'cloud',
    {
      title: 'Collapsing cloud',
      about: 'Rocks that fall together under their own gravity.',
      counts: [1500, 30_000],
      from: [0.3, 0.3, 0.6],
    },
  ],
  [
    'orbits',
    {
      title: 'Orbits',
      about: 'Moonlets about a planet. Every body attracts every other.',
      counts: [3000, 100_000],
      from: [0.2, 0.3, 0.65],
      colorOf: ({ type }) => (type === 'static' ? 0xe8c9a0 : undefined),
    },
  ],
  [
    'fountain',
    {
      title: 'Fountain',
      about: 'Particles on a turning model. Drop in a model of your own.',
      counts: [20_000, 500_000],
      from: [0.45, 0.35, 0.8],
    },
  ],
  [
    'drones',
    {
      title: 'Drones',
      about: 'Two teams that flock, aim and shoot, all in gameplay kernels.',
      counts: [1000, 20_000],
      from: [0.6, 0.4, 0.75],
      colorOf: ({ group }) => TEAMS[group] ?? 0xffffaa,
    },
  ],
  [
    'level',
    {
      title: 'Walkable level',
      about: 'Walk with W, A, S and D or the arrows. Space jumps.',
      counts: [60, 60],
      from: [0.05, 0.17, 0.36],
      colorOf: ({ type }, index) => (index === 0 ? 0xffffff : index > 2 && type === 'static' ? STONE : undefined),
    },
  ],
  [
    'crowd',
    {
      title: 'Crowd',
      about: 'Characters that a kernel walks along a flow field.',
      counts: [500, 10_000],
      from: [0.22, 0.25, 0.4],
    },
  ],
  [
    'traffic',
    {
      title: 'Traffic',
      about: 'Drive the white car with W, A, S and D or the arrows. Space brakes.',
      counts: [60, 2000],
      distance: 24,
      from: [0.3, 0.45, 0.8],
      colorOf: (_, index) => (index === 0 ? 0xffffff : undefined),
    },
  ],
  [
    'harbour',
    {
      title: 'Harbour',
      about: 'Boats right themselves. Press B to set off a blast under the pointer.',
      counts: [120, 5000],
      from: [0.3, 0.28, 0.5],
    },
  ],
  [
    LAB,
    {
      title: 'Collision lab',
      about: 'Click a shape or an end of the ray to move it. Green collides; red is apart.',
      counts: [2, 2],
    },
  ],
]);

/** For a scene file, or a built-in scene that the gallery does not list. */
export const plainEntry = (title: string): GalleryEntry => ({ title, about: '', counts: [2000, 20_000] });
