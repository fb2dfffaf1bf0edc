/** A level as an artist makes it: one mesh, whose triangles run from centimetres to the width of the town. */
import type { MeshShape } from '../src/index.ts';
import { add, byAxis, type Triple } from '../src/math/algebra.ts';
import { cos, sin } from '../src/math/portable.ts';
import { BALL, CUBE, type Scenario } from './definition.ts';
import { randomRotation, seededRandom } from './random.ts';

/** Metres from one street to the next. */
const BLOCK = 20;
const BODIES_A_BLOCK = 10;
/** Along each side. More bodies than fit the streets then fall in layers. */
const MOST_BLOCKS = 20;
const STOREY = 3;
const QUADS = [
  [1, 3, 7, 5],
  [0, 4, 6, 2],
  [2, 6, 7, 3],
  [0, 1, 5, 4],
  [4, 5, 7, 6],
  [0, 2, 3, 1],
];

class MeshBuilder {
  private readonly vertices: number[] = [];
  private readonly indices: number[] = [];

  addBox(centre: Triple, half: Triple): void {
    for (const quad of QUADS) this.addQuad(quad);
    for (let corner = 0; corner < 8; corner++)
      this.vertices.push(...byAxis((axis) => centre[axis] + (corner & (1 << axis) ? half[axis] : -half[axis])));
  }

  addGlobe(centre: Triple, radius: number, side: number): void {
    for (let at = 0; at < side * side; at++) {
      const next = at - (at % side) + ((at + 1) % side);
      this.addQuad([at, next, next + side, at + side]);
    }
    for (let at = 0; at < side * (side + 1); at++) {
      const [down, round] = [(Math.PI * Math.floor(at / side)) / side, (2 * Math.PI * (at % side)) / side];
      const out = radius * sin(down);
      this.vertices.push(...add(centre, [out * cos(round), radius * cos(down), out * sin(round)]));
    }
  }

  finish(): MeshShape {
    return { type: 'mesh', vertices: new Float32Array(this.vertices), indices: new Uint32Array(this.indices) };
  }

  /** Of vertices that are added next. */
  private addQuad([a, b, c, d]: number[]): void {
    for (const corner of [a, b, c, a, c, d]) this.indices.push(this.vertices.length / 3 + corner);
  }
}

/** A house with ledges and windows on a pavement, with a statue and a lamp. */
function addBlock(mesh: MeshBuilder, x: number, z: number, half: number, storeys: number): void {
  mesh.addBox([x, 0.05, z], [8, 0.05, 8]);
  mesh.addBox([x, (STOREY * storeys) / 2, z], [half, (STOREY * storeys) / 2, half]);
  for (let y = STOREY; y < STOREY * storeys; y += STOREY) {
    mesh.addBox([x, y, z], [half + 0.2, 0.1, half + 0.2]);
    for (const along of [-3, -1, 1, 3]) {
      for (const out of [-half, half]) {
        mesh.addBox([x + along, y + 1.5, z + out], [0.5, 0.7, 0.1]);
        mesh.addBox([x + out, y + 1.5, z + along], [0.1, 0.7, 0.5]);
      }
    }
  }
  mesh.addGlobe([x + 7, 0.9, z + 7], 0.8, 24);
  mesh.addBox([x - 7, 2.4, z + 7], [0.08, 2.4, 0.08]);
  mesh.addGlobe([x - 7, 5, z + 7], 0.3, 16);
}

/** Balls and cubes thrown along walled streets, with rails and wires: about 280,000 triangles for 1,000 bodies. */
export function town(count: number, seed: number): Scenario {
  const random = seededRandom(seed);
  const blocks = Math.min(Math.max(Math.round(Math.sqrt(count / BODIES_A_BLOCK)), 2), MOST_BLOCKS);
  const half = (BLOCK * blocks) / 2;
  const mesh = new MeshBuilder();
  mesh.addBox([0, -1, 0], [half + 1, 1, half + 1]);
  for (let at = 0; at < blocks * blocks; at++) {
    const [x, z] = [at % blocks, Math.floor(at / blocks)].map((block) => BLOCK * (block + 0.5) - half);
    addBlock(mesh, x, z, 4 + 2 * random(), 3 + Math.floor(8 * random()));
  }
  for (let street = BLOCK - half; street < half; street += BLOCK) {
    mesh.addBox([0, 6, street], [half, 0.02, 0.02]);
    mesh.addBox([street, 7, 0], [0.02, 0.02, half]);
    for (const rail of [-0.7, 0.7]) mesh.addBox([0, 0.03, street + rail], [half, 0.03, 0.04]);
  }
  for (const end of [-half - 0.5, half + 0.5]) {
    mesh.addBox([end, 2, 0], [0.5, 2, half]);
    mesh.addBox([0, 2, end], [half, 2, 0.5]);
  }
  const streets = 2 * (blocks - 1);
  const perStreet = Math.min(Math.ceil(count / streets), half - 1);
  const bodies = Array.from({ length: count }, (_, at) => {
    const street = Math.floor(at / perStreet) % streets;
    const y = 1.2 + 1.8 * (street % 2) + 7 * Math.floor(at / perStreet / streets);
    const along = (((at % perStreet) + 0.5) / perStreet - 0.5) * (2 * half - 2);
    const across = BLOCK * (1 + (street >> 1)) - half + 4 * random() - 2;
    return {
      shape: at % 2 ? BALL : CUBE,
      position: street % 2 ? [along, y, across] : [across, y, along],
      rotation: randomRotation(random),
      velocity: [6 * random() - 3, 0, 6 * random() - 3],
    };
  });
  return {
    scene: { version: 2, bodies: [{ type: 'static', shape: mesh.finish() }, ...bodies] },
    settleSteps: 90,
    region: { min: [-half, 0, -half], max: [half, 7 * Math.ceil(count / perStreet / streets), half] },
  };
}
