/** Edits a body's heightfield, and keeps bodies and particles on their side of it. */
import type { Command } from '../../backends/backend.ts';
import { HeightEdit } from '../../generated/layout.ts';
import { InputError } from '../../input/error.ts';
import { directionOf, ZERO } from '../../math/algebra.ts';
import { afterEditCommands, beforeEditCommands } from '../../pipeline/terrain.ts';
import type { HeightsEdit } from '../../shapes/core/shape.ts';
import { editedField, type EditedField } from '../../shapes/heightfields/edit.ts';
import { cellsAround } from '../../shapes/heightfields/tree.ts';
import { placeInGrid } from '../../shapes/meshes/triangles.ts';
import { Records } from '../core/records.ts';
import type { HostState } from '../state/state.ts';

/** Where the cells around some samples begin and end, along one axis. */
function spanOf(first: number, count: number, samples: number, width: number): number[] {
  const [low, high] = cellsAround(first, count, samples);
  return [placeInGrid(low, samples, width), placeInGrid(high + 1, samples, width)];
}

function recordOf(
  { bodies }: HostState,
  slot: number,
  { first, size, radius }: EditedField,
  edit: HeightsEdit,
): Records {
  const record = new Records(HeightEdit.words);
  const xs = spanOf(edit.column, edit.columns, first.columns, first.scale[0]);
  const zs = spanOf(edit.row, edit.rows, first.rows, first.scale[2]);
  const { oneWay } = bodies.definitionOf(slot).material;
  record.floats.set([xs[0], zs[0]], HeightEdit.low);
  record.floats.set([xs[1], zs[1]], HeightEdit.high);
  record.setVector(HeightEdit.oneWay, oneWay ? directionOf(oneWay) : ZERO);
  record.words[HeightEdit.slot] = slot;
  record.floats[HeightEdit.halfHeight] = size[1];
  record.floats[HeightEdit.radius] = radius;
  return record;
}

/** Queued edits must have been flushed. Everything that can throw runs before anything changes. */
export function setHeights(state: HostState, id: number, edit: HeightsEdit): void {
  const { backend, bodies, particles, queries, stepper } = state;
  const { geometry } = bodies;
  const slot = bodies.ids.slotOf('setHeights', id);
  const old = bodies.definitionOf(slot).shape;
  if (old.source.type !== 'heightfield')
    throw new InputError(`setHeights: the body's shape must be a heightfield, not a ${old.source.type}`);
  const field = editedField('setHeights', old, edit);
  const population = {
    kinds: bodies.history.kinds,
    bodies: bodies.ids.slotCount,
    particles: particles.regions.end,
    vehicles: state.vehicles.ids.slotCount,
  };
  backend.reserve('heightEdit', 1);
  backend.reserve('shoves', population.bodies);
  const params = stepper.paramsFor(bodies).bytes();
  const writeRows = geometry.prepareEdit(old, field);

  const record = recordOf(state, slot, field, edit);
  const runOn = (data: number, commands: Command[]): void => {
    record.words[HeightEdit.data] = data;
    backend.run({ uploads: { params, heightEdit: record.bytes() }, commands });
  };
  runOn(geometry.rowOf(old), beforeEditCommands(population));
  writeRows();
  runOn(geometry.rowOf(field), afterEditCommands(population));
  bodies.adoptEdited(slot, field);
  queries.invalidate();
}
