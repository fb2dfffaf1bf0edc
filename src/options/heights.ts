import { numberList, record, whole } from '../input/schema.ts';
import { ANY } from '../input/values.ts';
import { MAX_TRIANGLES } from '../shapes/meshes/triangles.ts';

export const heightsEdit = record({
  row: whole(0, 2 ** 24),
  column: whole(0, 2 ** 24),
  rows: whole(1, 2 ** 24),
  columns: whole(1, 2 ** 24),
  heights: numberList(1, ANY, MAX_TRIANGLES),
});
