// Which folders may import which. The lint rule `scree/layers` enforces this.

/**
 * Per folder, its children from the lowest to the highest, with `.` for the files that are directly in it. Imports
 * point only downward, so there can be no cycle between folders.
 */
const ORDER = {
  src: 'math compiler kernels generated backends input shapes pipeline options host api . gameplay decompose gltf three react cli',
  'src/compiler': 'model syntax scalarize check lower emit shader .',
  'src/backends': '. cpu gpu',
  'src/shapes': 'core hulls meshes heightfields revolved definitions .',
  'src/host':
    'core bodies joints particles characters vehicles gameplay events step queries state terrain scenes snapshots',
  'src/kernels': 'core shapes collide queries dynamics features .',
  'src/kernels/core': 'math . bodies',
  'src/kernels/shapes': 'storage convex .',
  'src/kernels/collide': 'reduce pairs broadphase midphase compounds narrowphase manifolds',
  'src/kernels/dynamics': 'islands graph contacts clusters impacts joints ccd integrate',
  'src/kernels/features':
    'edits events gravity particles terrain pushes characters vehicles fluids blasts gameplay snapshots',
};

/** The host shares only numbers with the kernels, so that it does not load TypeGPU. */
const HOST = /^src\/(?!compiler\/)(?!kernels\/(?!.*\/(constants|tolerances)\.ts$))/;

/** Further limits: all that the files under a folder may import from outside it. */
const ALLOWED = {
  'src/compiler': /^src\/math\//,
  'src/kernels': /^src\/math\//,
  'src/backends': /^src\/math\//,
  'src/input': HOST,
  'src/shapes': /^src\/(math\/|input\/|generated\/layout|kernels\/.*\/constants)/,
  'src/pipeline': /^src\/(backends\/backend|generated\/layout|kernels\/.*\/constants)/,
  'src/options': HOST,
  'src/host': HOST,
  'src/api': HOST,
  'src/gameplay': /^src\/(math|input|options|kernels|compiler)\//,
  'src/decompose': /^src\/(math|input|shapes)\//,
  'src/gltf': /^src\/(index\.ts|math\/|input\/|options\/|decompose\/|generated\/draco)/,
  'src/react': /^src\/(index\.ts|backends\/eventually|math\/|three\/)/,
  'src/three': /^src\/(index\.ts|decompose\/|gltf\/|backends\/eventually|math\/|input\/|shapes\/)/,
  'src/cli': /^(src\/(index\.ts|input\/|options\/|gltf\/)|scenes\/)/,
  scenes: /^src\/(index\.ts|gameplay\/index\.ts|decompose\/|math\/)/,
  sandbox: /^(scenes|scripts)\//,
  examples: /^$/,
};

/** Why one file may not import another, or nothing if it may. Paths are from the repository's root. */
export function objectionTo(importer, imported) {
  for (const [folder, allowed] of Object.entries(ALLOWED)) {
    const isLeaving = importer.startsWith(`${folder}/`) && !imported.startsWith(`${folder}/`);
    if (isLeaving && !allowed.test(imported)) return `${folder} may not import ${imported}`;
  }
  const [from, to] = [importer, imported].map((path) => [...path.split('/').slice(0, -1), '.']);
  const depth = from.findIndex((name, at) => name !== to[at]);
  if (depth < 1 || from[0] !== 'src') return undefined;
  const parent = from.slice(0, depth).join('/');
  const [high, low] = [from, to].map((names) => ORDER[parent]?.split(' ').indexOf(names[depth]) ?? -1);
  if (high < 0 || low < 0) return `${parent} needs ${from[depth]} and ${to[depth]} in its order`;
  return high > low ? undefined : `in ${parent}, ${from[depth]} lies below ${to[depth]}`;
}
