/**
 * Closes the loops of a small linkage exactly. A spanning tree is eliminated as any other, and the joints that it leaves out,
 * which are its cuts, are the last rows of the same LDLᵀ factors (Baraff's auxiliary constraints). A cut's row r is coupled
 * to every earlier row k, and the symbols are those of `eliminate.ts`:
 *
 *   a tree's row    Gᵣₖ is its speed as a unit impulse of r passes toward the root, as a velocity does in the forward pass
 *   a cut's row     Gᵣₖ = Sᵣₖ − Σ(q < k) Gᵣq Gₖq m_q
 *
 * Those couplings lie in spare links at the end of the list: one for each cut and each link.
 */
import { tgpu, d, std } from 'typegpu';
import { hasFlag } from '../../core/bodies/flags.ts';
import { plusScaled, power, SpatialVector } from '../../core/math/spatial.ts';
import { eliminateJoint, endsInTree, firmnessOf, followsOf } from './articulation.ts';
import { ANGULAR, Articulation, AXES, Place, PLACE_BITS } from './constants.ts';
import { endsOf, relativeAt, solveRow, Unsolved } from './eliminate.ts';
import { isMovable, plus, responseOf, scaled, velocityOfEnd, wrenchFrom } from './ends.ts';
import { formOf } from './forms.ts';
import { acts, groupsOf, linkOf } from './lists.ts';
import { hasRow, jacobianOf, storedRowOf, storedRowsOf } from './rows.ts';
import { Pivot } from './schemas.ts';
import { Joints } from './state.ts';

function isCut(index: number): boolean {
  'use gpu';
  return hasFlag(Joints.$.links[index].place, Place.isCut);
}

function spareLinkOf(cut: number, index: number): number {
  'use gpu';
  return index + 4 * (Joints.$.links[cut].place >>> PLACE_BITS);
}

/** Of a cut's row to each row of a link, in the order of elimination. */
function couplingsOf(cut: number, row: number, index: number): number[] {
  'use gpu';
  const stored = Joints.$.links[spareLinkOf(cut, index)].pivots.rows[row];
  return [stored.linear.x, stored.linear.y, stored.linear.z, stored.angular.x, stored.angular.y, stored.angular.z];
}

function storeCouplings(cut: number, row: number, index: number, couplings: number[]): void {
  'use gpu';
  const stored = Joints.$.links[spareLinkOf(cut, index)].pivots.rows[row];
  stored.linear = d.vec3f(couplings[0], couplings[1], couplings[2]);
  stored.angular = d.vec3f(couplings[ANGULAR], couplings[ANGULAR + 1], couplings[ANGULAR + 2]);
}

/** A cut's row while the earlier ones are eliminated from it. `moves` are its free bodies' velocities for a unit impulse. */
const Probe = d.struct({ cut: d.u32, row: d.u32, moves: d.arrayOf(SpatialVector, 2), unsolved: Unsolved });
type Probe = d.Infer<typeof Probe>;

function moveOf(probe: Probe, record: number): SpatialVector {
  'use gpu';
  const records = Joints.$.links[probe.cut].records;
  return plusScaled(scaled(probe.moves[0], d.f32(record === records.x)), probe.moves[1], d.f32(record === records.y));
}

/** Eliminates a link's rows from the probe's, and gives each one's G m. The tree's `velocitySum`s are free for its use. */
function eliminateLink(probe: d.ref<Probe>, index: number): number[] {
  'use gpu';
  const form = formOf(index);
  const rows = storedRowsOf(index, form);
  const ends = endsInTree(index, rows);
  const follows = followsOf(index);
  let kept = SpatialVector(Joints.$.jointedBodies[ends.records.x].articulated[follows.x].velocitySum);
  const other = Joints.$.jointedBodies[ends.records.y].articulated[follows.y].velocitySum;
  const first = plus(moveOf(probe.$, ends.records.x), kept);
  const velocity = relativeAt(ends, first, plus(moveOf(probe.$, ends.records.y), other));
  const couplings = couplingsOf(probe.$.cut, probe.$.row, index);
  const weighted = d.arrayOf(d.f32, AXES)();
  for (const k of tgpu.unroll(std.range(AXES))) {
    let coupling = d.f32(0);
    if (hasRow(form, k) && (index !== probe.$.cut || k < probe.$.row)) {
      const pivot = Joints.$.links[index].pivots.rows[k];
      coupling = couplings[k] + power(jacobianOf(form, k, rows.rows[k].axis), velocity);
      for (const j of tgpu.unroll(std.range(k))) coupling -= pivot.couplings[j] * weighted[j];
      weighted[k] = coupling * pivot.mass;
      probe.$.unsolved.inverseMass -= coupling * weighted[k];
      probe.$.unsolved.speed += coupling * pivot.change;
      probe.$.unsolved.moved += coupling * pivot.correction;
      kept = plusScaled(kept, SpatialVector({ linear: pivot.linear, angular: pivot.angular }), -weighted[k]);
    }
    couplings[k] = coupling;
  }
  storeCouplings(probe.$.cut, probe.$.row, index, couplings);
  if (isMovable(ends.records.x) && !isCut(index))
    Joints.$.jointedBodies[ends.records.x].articulated[Articulation.held].velocitySum = SpatialVector(kept);
  return weighted;
}

/** Takes a link's part out of the probe's couplings to a later cut. */
function passOn(probe: Probe, index: number, weighted: number[], later: number): void {
  'use gpu';
  const couplings = couplingsOf(probe.cut, probe.row, later);
  for (const k of tgpu.unroll(std.range(AXES))) {
    if (hasRow(formOf(later), k)) {
      const theirs = couplingsOf(later, d.u32(k), index);
      for (const j of tgpu.unroll(std.range(AXES))) couplings[k] -= weighted[j] * theirs[j];
    }
  }
  storeCouplings(probe.cut, probe.row, later, couplings);
}

function probeOf(cut: number, k: number, isFinal: boolean): Probe {
  'use gpu';
  const link = Joints.$.links[cut];
  const ends = endsOf(cut, link.rows, false);
  const jacobian = jacobianOf(formOf(cut), k, storedRowOf(cut, formOf(cut), k).axis);
  const a = responseOf(link.records.x, wrenchFrom(scaled(jacobian, d.f32(-1)), link.rows.armA));
  const b = responseOf(link.records.y, wrenchFrom(jacobian, link.rows.armB));
  const velocity = relativeAt(
    ends,
    velocityOfEnd(ends.slots.x, ends.records.x),
    velocityOfEnd(ends.slots.y, ends.records.y),
  );
  const unsolved = Unsolved({
    inverseMass: power(jacobian, relativeAt(ends, b, a)),
    speed: std.select(power(jacobian, velocity), 0, isFinal),
    moved: 0,
  });
  return Probe({ cut, row: k, moves: [SpatialVector(a), SpatialVector(b)], unsolved });
}

/** The forward pass for the kth row of the cut in a group. Its pivot has no p, as no later row of the tree acts on it. */
function eliminateRow(list: number, last: number, k: number, isFinal: boolean, pass: number): void {
  'use gpu';
  const cut = linkOf(list, last);
  const probe = d.ref(probeOf(cut, k, isFinal));
  for (let group = groupsOf(list).x; group <= last; group++)
    storeCouplings(cut, k, linkOf(list, group), d.arrayOf(d.f32, AXES)());
  for (let group = groupsOf(list).x; group <= last; group++) {
    const index = linkOf(list, group);
    if (acts(index)) {
      const weighted = eliminateLink(probe, index);
      let size = d.f32(0);
      for (const j of tgpu.unroll(std.range(AXES))) size += std.abs(weighted[j]);
      for (let after = std.select(group, d.u32(last), size > 0); after > group; after--) {
        const later = linkOf(list, after);
        if (acts(later) && !isCut(later)) break;
        if (acts(later)) passOn(probe.$, index, weighted, later);
      }
    }
  }
  const link = Joints.$.links[cut];
  const row = storedRowOf(cut, formOf(cut), k);
  const firmness = firmnessOf(cut, true, isFinal, pass);
  const pivot = solveRow(cut, formOf(cut), k, row, endsOf(cut, link.rows, false), firmness, probe.$.unsolved);
  const own = couplingsOf(cut, k, cut);
  for (const j of tgpu.unroll(std.range(AXES - 1))) pivot.couplings[j] = own[j];
  link.pivots.rows[k] = Pivot(pivot);
}

/** The backward pass for that row. It leaves every earlier pivot as if the row's impulses had been applied before it. */
function substituteRow(list: number, last: number, k: number): void {
  'use gpu';
  const cut = linkOf(list, last);
  const own = Joints.$.links[cut].pivots.rows[k];
  const impulses = d.vec2f(own.change, own.correction);
  for (const j of tgpu.unroll(std.range(AXES - 1))) own.couplings[j] = 0;
  for (let group = groupsOf(list).x; group <= last; group++) {
    const index = linkOf(list, group);
    const couplings = couplingsOf(cut, k, index);
    for (const j of tgpu.unroll(std.range(AXES))) {
      if (couplings[j] !== 0) {
        const pivot = Joints.$.links[index].pivots.rows[j];
        pivot.change -= couplings[j] * impulses.x * pivot.mass;
        pivot.correction -= couplings[j] * impulses.y * pivot.mass;
        pivot.excess += std.abs(couplings[j] * impulses.x);
      }
    }
  }
}

function solveCuts(list: number, isFinal: boolean, pass: number): void {
  'use gpu';
  const groups = groupsOf(list);
  for (let group = groups.x; group < groups.y; group++) {
    const index = linkOf(list, group);
    if (acts(index) && isCut(index))
      for (let k = d.u32(0); k < AXES; k++) if (hasRow(formOf(index), k)) eliminateRow(list, group, k, isFinal, pass);
  }
  for (let group = groups.y; group > groups.x; group--) {
    const index = linkOf(list, group - 1);
    if (acts(index) && isCut(index))
      for (let k = d.u32(AXES); k > 0; k--) if (hasRow(formOf(index), k - 1)) substituteRow(list, group - 1, k - 1);
  }
}

/**
 * The forward pass for a list that may have cuts. It solves those too, and the backward pass then applies their impulses.
 * `pass` is as for `firmnessOf`.
 */
export function eliminateWithCuts(list: number, isFinal: boolean, pass: number): void {
  'use gpu';
  const groups = groupsOf(list);
  let hasCuts = false;
  for (let group = groups.x; group < groups.y; group++) {
    const index = linkOf(list, group);
    if (acts(index)) {
      const inLinkage = hasFlag(Joints.$.links[index].place, Place.inLinkage);
      if (isCut(index)) hasCuts = true;
      else eliminateJoint(index, formOf(index), isFinal, firmnessOf(index, inLinkage, isFinal, pass));
    }
  }
  if (hasCuts) solveCuts(list, isFinal, pass);
}
