/** Describes a world as a scene. */
import { together, type Eventually } from '../../backends/eventually.ts';
import { JointReport } from '../../generated/layout.ts';
import type { BodyOptions } from '../../options/bodies.ts';
import { renumbered, type JointOptions } from '../../options/joints.ts';
import { LIFETIME, type EmitterOptions, type ParticleOptions } from '../../options/particles.ts';
import type { Scene } from '../../options/scene.ts';
import type { VehicleOptions } from '../../options/vehicles.ts';
import type { Shape } from '../../shapes/core/shape.ts';
import type { BodyDefinition } from '../bodies/definition.ts';
import { optionsOf, plainMassOf } from '../bodies/descriptions.ts';
import { readBodies, readStatus, type BodyStates } from '../bodies/reads.ts';
import { isFar } from '../core/locations.ts';
import { presentOptions } from '../joints/reports.ts';
import type { ParticleSet } from '../particles/particles.ts';
import { readParticles, type ParticleStates } from '../particles/reads.ts';
import type { HostState } from '../state/state.ts';
import { readVehicles } from '../vehicles/reads.ts';

/** The shortest decimal that gives back the same f32. */
function shortestDecimal(value: number): number {
  for (let digits = 6; digits < 9; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return rounded;
  }
  return Number(value.toPrecision(9));
}

/** Far from the origin, the shortest decimals that give back the same positions and remainders. */
function plainPoint(point: Float64Array): number[] {
  if (!isFar(point)) return Array.from(point, shortestDecimal);
  return Array.from(point, (value) => {
    const position = Math.fround(value);
    for (let digits = 6; digits < 17; digits++) {
      const rounded = Number(value.toPrecision(digits));
      if (position + Math.fround(rounded - position) === value) return rounded;
    }
    return value;
  });
}

/** A copy with arrays in place of typed arrays, which JSON cannot hold. */
function plainShape(shape: Shape): Shape {
  const plain = (_: string, value: unknown): unknown =>
    ArrayBuffer.isView(value)
      ? Array.from(value as Float32Array, value instanceof Float32Array ? shortestDecimal : Number)
      : value;
  return JSON.parse(JSON.stringify(shape, plain));
}

function sceneBody(definition: BodyDefinition, states: BodyStates, index: number): BodyOptions {
  const part = (values: Float32Array, width: number): number[] =>
    Array.from(values.subarray(width * index, width * (index + 1)), shortestDecimal);
  return {
    ...optionsOf(definition, plainShape(definition.shape.source)),
    ...plainMassOf(definition),
    position: plainPoint(states.positions.subarray(3 * index, 3 * index + 3)),
    rotation: part(states.rotations, 4),
    velocity: part(states.velocities, 3),
    angularVelocity: part(states.angularVelocities, 3),
  };
}

/** An emitter's living particles become an entry of their own, after it. */
function sceneParticles(
  { emitter, reportHits }: ParticleSet,
  { count, positions, velocities, lifetimes }: ParticleStates,
): (ParticleOptions | EmitterOptions)[] {
  const living: ParticleOptions = {
    count,
    positions: Array.from(positions, shortestDecimal),
    velocities: Array.from(velocities, shortestDecimal),
    ...(lifetimes[0] < Infinity && {
      lifetimes: Array.from(lifetimes, (life) => Math.min(Math.max(shortestDecimal(life), LIFETIME.min), LIFETIME.max)),
    }),
    reportHits,
  };
  return emitter ? [structuredClone(emitter.options), ...(count > 0 ? [living] : [])] : [living];
}

/** Broken joints are left out, and so are their gears. Gears come last, after the joints that they name. */
function sceneJoints({ bodies, joints, stepper }: HostState, ids: Uint32Array): Eventually<JointOptions[]> {
  const indices = new Map(Array.from(ids, (id, index) => [id, index]));
  const [jointIds, slots] = joints.ids.choose('toScene', undefined);
  const given = Array.from(slots, (slot) => structuredClone(joints.options[slot]!));
  return joints.report(slots, stepper.paramsFor(bodies).bytes(), (reports) => {
    const places = new Map<number, number>();
    const isGear = (index: number): number => Number(given[index].type === 'gear');
    return [...given.keys()]
      .toSorted((p, q) => isGear(p) - isGear(q))
      .flatMap((index) => {
        const [options, at] = [given[index], index * JointReport.words];
        const isLoose = options.type === 'gear' && !Array.from(options.joints).every((id) => places.has(id));
        if (isLoose || reports[at + JointReport.broken] !== 0) return [];
        places.set(jointIds[index], places.size);
        const present = options.type === 'gear' ? options : presentOptions(options, reports, at);
        return renumbered(
          present,
          (body) => indices.get(body)!,
          (joint) => places.get(joint)!,
        );
      });
  });
}

function sceneVehicles(
  { backend, bodies, vehicles, stepper }: HostState,
  ids: Uint32Array,
): Eventually<VehicleOptions[]> {
  if (vehicles.ids.liveCount === 0) return [];
  const indices = new Map(Array.from(ids, (id, index) => [id, index]));
  const chosen = vehicles.ids.choose('toScene', undefined);
  const definitions = Array.from(chosen[1], (slot) => vehicles.definitions[slot]!);
  const states = readVehicles(backend, vehicles, chosen, stepper.paramsFor(bodies).bytes());
  return together([states] as const, ([{ controls }]) =>
    definitions.map(({ chassis, wheels }, at) => {
      const [throttle, steering, brake] = Array.from(controls.subarray(3 * at, 3 * at + 3), shortestDecimal);
      return { chassis: indices.get(chassis)!, wheels: structuredClone(wheels), throttle, steering, brake };
    }),
  );
}

export function sceneOf(state: HostState): Eventually<Scene> {
  const { backend, bodies, particles, stepper } = state;
  const [ids, slots] = bodies.ids.choose('toScene', undefined);
  const definitions = Array.from(slots, (slot) => bodies.definitionOf(slot));
  const particleSets = [...particles.particleSets.values()];
  const world = structuredClone(stepper.settings);
  const reads = [
    readBodies(backend, ids, slots, {}),
    readStatus(backend, ids, slots),
    sceneJoints(state, ids),
    sceneVehicles(state, ids),
    ...particleSets.map((particleSet) => readParticles(backend, particleSet)),
  ] as const;
  return together(reads, ([states, { enabled }, joints, vehicles, ...living]) => ({
    version: 2,
    world,
    bodies: definitions.map((definition, index) => ({
      ...sceneBody(definition, states, index),
      ...(!enabled[index] && { enabled: false }),
    })),
    joints,
    ...(vehicles.length > 0 && { vehicles }),
    particles: particleSets.flatMap((particleSet, index) => sceneParticles(particleSet, living[index])),
  }));
}
