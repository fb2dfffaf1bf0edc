import { d } from 'typegpu';
import { buffers } from '../buffers.ts';
import { Counter } from '../constants.ts';
import { counter } from '../counters.ts';
import { Box } from '../geometry/meshes.ts';
import { bearingOf, directPullOn, placeAt, pullOf, pullOfCluster } from '../gravity/field.ts';
import { topLevel } from '../gravity/levels.ts';
import { audienceOf, isDistant } from '../gravity/opening.ts';
import { kernel, wideKernel } from '../kernel.ts';

/** Half way through the step, as for a body. */
function placeOf(index: number): d.v4f {
  'use gpu';
  const particle = buffers.$.particles[index];
  return placeAt(particle.position + particle.velocity * (buffers.$.params.timeStep / 2));
}

/** One particle. */
export const pullParticlesDirectly = wideKernel((index) => {
  'use gpu';
  if (buffers.$.particles[index].life > 0) buffers.$.particlePulls[index] = directPullOn(placeOf(index));
});

/** One particle. */
export const pullParticlesByTree = kernel((index) => {
  'use gpu';
  if (buffers.$.particles[index].life <= 0) return;
  const place = placeOf(index);
  const audience = audienceOf(topLevel(), d.u32(0));
  audience.box = Box({ min: place.xyz, max: place.xyz });
  let pull = d.vec3f();
  for (let node = d.u32(1); node < 2 * counter(Counter.attractors);) {
    const cluster = buffers.$.clusters[node];
    if (isDistant(node, audience)) {
      pull += pullOfCluster(node, bearingOf(node, place));
    } else if (cluster.firstChild === 0) {
      for (let other = cluster.first; other < cluster.end; other++)
        pull += pullOf(buffers.$.ordered[other].attractor, place);
    } else {
      node = cluster.firstChild;
      continue;
    }
    node = 2 * cluster.end + 1;
  }
  buffers.$.particlePulls[index] = d.vec3f(pull);
});
