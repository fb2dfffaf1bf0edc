/** Random programs of nested branches, loops, exits and calls. They use integers, so Dawn's answer is exact. */
import { expect, test } from 'vitest';
import { seededRandom } from '../../scenes/random.ts';
import { range } from '../support/maths.js';
import { runCompiled, runOnDawn, runRewritten } from '../support/wgsl.js';

const COUNT = 37;
const PROGRAMS = Number(process.env.SCREE_CASES ?? 40);

function randomProgram(random) {
  const below = (limit) => Math.floor(random() * limit);
  const pick = (...choices) => choices[below(choices.length)];
  let loops = 0;

  // `u` starts out the same in every lane, so that branches of both kinds occur.
  const variable = () => pick('a', 'b', 'u', 'v.x', 'v[a & 1]');
  function expression(scope, depth = 2) {
    if (depth === 0) return pick(variable(), 'u', 'argument', `(argument + ${below(9)}u)`, ...scope.counters);
    const inner = () => expression(scope, depth - 1);
    return pick(
      () => `(${inner()} ${pick('+', '-', '*', '^', '&', '|')} ${inner()})`,
      () => `select(${inner()}, ${inner()}, ${condition(scope, 0)})`,
      () => `inputs[${inner()} % ${COUNT}]`,
      () => (scope.callee ? `${scope.callee}(i, ${inner()}, argument)` : inner()),
      () => expression(scope, 0),
    )();
  }
  function condition(scope, depth = 1) {
    const simple = () => `(${expression(scope, depth)} & 3) ${pick('==', '!=', '<', '>=')} ${1 + below(2)}`;
    return random() < 0.2 ? `(${simple()}) ${pick('&&', '||')} (${simple()})` : simple();
  }
  function statement(scope, depth) {
    const exit = () =>
      pick(scope.leave, ...(scope.counters.length > 0 ? ['break;', 'break;', 'continue;', 'continue;'] : []));
    const assign = () => `${variable()} ${pick('=', '+=', '^=')} ${expression(scope)};`;
    const store = () => `outputs[i][${below(4)}] += ${expression(scope)};`;
    const branch = () =>
      `if (${condition(scope)}) { ${block(scope, depth - 1)} ${random() < 0.4 ? exit() : ''} } else { ${block(scope, depth - 1)} }`;
    const loop = () => {
      const counter = `k${loops++}`;
      const body = block({ ...scope, counters: [...scope.counters, counter] }, depth - 1);
      return `for (var ${counter} = 0u; ${counter} < ${pick('3', '(a & 3)', '(u & 3)')}; ${counter}++) { ${body} }`;
    };
    return (depth === 0 ? pick(assign, assign, store) : pick(assign, store, branch, branch, loop))();
  }
  const block = (scope, depth) =>
    range(1 + below(3))
      .map(() => statement(scope, depth))
      .join('\n');
  const locals = (first) => `var a = ${first}; var b = inputs[i]; var u = argument; var v = vec2u(i, argument);`;

  return `
    @group(0) @binding(0) var<storage, read_write> inputs: array<u32>;
    @group(0) @binding(1) var<storage, read_write> outputs: array<array<u32, 4>>;
    fn helper(i: u32, x: u32, argument: u32) -> u32 {
      ${locals('x')} ${block({ counters: [], leave: 'return a + u;' }, 1).replaceAll(/outputs\[i\]\[\d\]/g, 'b')} return b + u + v.y;
    }
    fn kernel(i: u32, argument: u32) {
      ${locals('i')} ${block({ counters: [], leave: 'return;', callee: 'helper' }, 3)}
      outputs[i][0] ^= a; outputs[i][1] ^= b; outputs[i][2] ^= u; outputs[i][3] ^= v.x + v.y;
    }`;
}

test.each(range(PROGRAMS))('random program %d gives what Dawn gives, at one lane and at four', async (seed) => {
  const random = seededRandom(seed);
  const wgsl = randomProgram(random);
  const buffers = [new Uint32Array(COUNT).map(() => 2 ** 32 * random()), new Uint32Array(4 * COUNT)];
  const call = { begin: 1, end: COUNT, argument: seed };
  const expected = await runOnDawn(wgsl, buffers, call);
  for (const lanes of [1, 4]) expect(runCompiled(wgsl, buffers, { ...call, lanes }), wgsl).toEqual(expected);
  expect(await runRewritten(wgsl, buffers, call), wgsl).toEqual(expected);
});
