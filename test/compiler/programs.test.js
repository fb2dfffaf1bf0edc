import { expect, test } from 'vitest';
import { seededRandom } from '../../scenes/random.ts';
import { compile, CompileError, compileShader } from '../../src/compiler/index.ts';
import { runCompiled, runOnDawn, runRewritten } from '../support/wgsl.js';

const COUNT = 23;
/** Neither end is a multiple of four, so both have idle lanes. */
const RANGE = { begin: 2, end: COUNT - 1, argument: 5 };
const WORDS = 64;

const random = seededRandom(1);
const floats = new Uint32Array(new Float32Array(COUNT * WORDS).map(() => 4 * random() - 2).buffer);
const integers = new Uint32Array(COUNT * WORDS).map(() => (random() < 0.5 ? 7 * random() : 2 ** 32 * random()));
const untouched = new Uint32Array(COUNT * WORDS).fill(0x42424242);

function program(scalar, body, declarations = '') {
  return `
    @group(0) @binding(0) var<storage, read_write> inputs: array<array<vec4<${scalar}>, 16>>;
    @group(0) @binding(1) var<storage, read_write> outputs: array<array<vec4<${scalar}>, 16>>;
    ${declarations}
    fn kernel(i: u32, argument: u32) {
      let a = inputs[i][0]; let b = inputs[i][1]; let c = inputs[i][2];
      let out = &outputs[i];
      ${body}
    }`;
}

const each = (...expressions) => expressions.map((expression, at) => `(*out)[${at}] = ${expression};`).join('\n');

const FLOAT_PROGRAMS = {
  'a divergent loop that changes more variables than fit in registers': [
    `var m = mat4x4f(a, b, c, a); var n = mat4x4f(c, a, b, b); var v = c;
    for (var k = 0u; k < i % 4; k++) {
      if (v.x > 0) { m += n; v = -v; continue; }
      n -= m; v = v.yzwx;
    }
    ${each('m[0]', 'm[3]', 'n[1]', 'n[2]', 'v')}`,
  ],
  'branches on variables that a loop does and does not change': [
    `var same = 2u; var changed = 2u; var x = a;
    for (var k = 0u; k < 3; k++) { x = picked(same, x, b) + picked(changed, x, c); changed = k; }
    ${each('x')}`,
    `fn picked(kind: u32, x: vec4f, y: vec4f) -> vec4f {
      if (((1u << kind) & 3u) != 0) { return x + y; }
      if (kind == 2) { return x - y; }
      return y;
    }`,
  ],
  'conditions that are tested again in their own branches, and after an exit': [
    `let p = a.x > 0; let q = b.x > 0; var x = c;
    if (p && !q) { x = tested(x, p, q); } else { x = tested(-x, p, q); }
    if (!(p || q)) { x = tested(x, a.x > 0, b.x > 0); }
    for (var k = 0u; k < 3; k++) {
      let r = x[k] > 0;
      if (r || p) { x = tested(x, r, p); continue; }
      x = tested(x.yzwx, r, p);
    }
    x = tested(x, p, q);
    ${each('x')}
    if (q) { return; }
    (*out)[1] = tested(x, p, q);`,
    `fn tested(x: vec4f, p: bool, q: bool) -> vec4f {
      if (p) { return select(x + 1, x - 2, q); }
      return x * f32(!q) - 0.5;
    }`,
  ],
  'negations, selects of zero and commuted operands': [
    each(
      '-a * -b',
      '-a * b + c',
      'a / -b - -c',
      'a * b - b * a + (a + c) * (c + a)',
      'select(vec4f(), a, b > c) + select(b, vec4f(), a != c)',
    ),
  ],
  'calls that return what another call returns': [
    `var x = outer(a, b, i); if (a.x > 0) { x += outer(c, x, i + 1); } ${each('x')}`,
    `fn inner(x: vec4f, n: u32) -> vec4f {
      for (var k = 0u; k < n % 5; k++) { if (x[k] > 1) { return x * f32(k); } }
      return -x;
    }
    fn outer(x: vec4f, y: vec4f, n: u32) -> vec4f {
      for (var k = 0u; k < n % 3; k++) { if (y[k] > 0) { return inner(y, n + k); } }
      if (x.y > 0) { return inner(x, n); }
      return inner(x + y, n) * 2;
    }`,
  ],
  'constructors that infer their type': [
    each(
      'vec4(a.x, 1, b.yz)',
      'vec4(1, 2, 3, 4) * a',
      'vec4(0.5)',
      'vec4(cross(vec3(0, 1, 0), a.xyz), dot(vec2(1, 2), b.xy))',
      'normalize(vec4(1, 2, 2, 4)) * mix(0, 3, c.x)',
      'array(a, b, c)[i % 3]',
      'mat4x4f(a, b, c, a) * vec4(0, 1, 0, 2)',
      'vec4f(select(vec4(1, 2, 3, 4), vec4(5, 6, 7, 8), a > b))',
    ),
  ],
  'a compound assignment whose right side changes its target': [
    `var x = a; x += doubled(&x); ${each('x')}`,
    'fn doubled(p: ptr<function, vec4f>) -> vec4f { *p *= 2; return *p; }',
  ],
  'constant expressions': [
    each(
      'vec4f(7 / 2, -7 % 3, 7.5 % 2, 1e100 / 1e99)',
      'vec4f(f32((1 << 40) >> 38), f32(4294967295u + 3u), f32(~5), f32(i32(-2.7)))',
      'vec4f(round(2.5), round(-3.5), fract(-0.25), sign(-3))',
      'vec4f(sin(1), pow(2, 0.5), smoothstep(0, 4, 1), mix(2, 4, 0.25))',
      'vec4f(tanh(0.5), atan2(1, -1), degrees(1), log2(10f))',
      'vec4f(normalize(vec3(1, 2, 2)), determinant(mat2x2(1, 2, 3, 4)))',
      'vec4f(vec4(countOneBits(-1), countLeadingZeros(1), countTrailingZeros(8), countTrailingZeros(0)))',
      'vec4f(mat2x2(1, 2, 3, 4) * vec2(5, 6), array(vec2(1, 2), vec2(3.5, 4))[1].yx)',
      'vec4f(bitcast<f32>(0x40000000), f32(bitcast<u32>(-1) >> 28), select(1, 2, 1 < 2 && !false), step(1, 2))',
    ),
  ],
  switches: [
    `var sum = a;
    for (var k = 0u; k < 6; k++) {
      switch ((i + k) % 7) {
        case 0, 3: { sum += b; }
        case 1: { if (a.x > 0) { break; } sum *= 2; }
        case 4, default: { sum -= c; }
        case 2u: { continue; }
      }
      sum.x += pick(i + k);
    }
    (*out)[0] = sum;`,
    'fn pick(n: u32) -> f32 { switch n & 3 { case 1: { return 5; } case 2: { return 7; } default: {} } return 0.5; }',
  ],
  arithmetic: [
    each(
      'a + b * c',
      'a / (abs(b) + 1)',
      '-a - 2',
      '3 * a.wzyx',
      'a % (abs(b) + 1)',
      'vec4f(a.xy, 1, b.z)',
      'vec4f(1000000000000) * a',
    ),
  ],
  'element-wise built-ins': [
    each(
      'min(a, b)',
      'max(a, b)',
      'clamp(a, vec4f(-1), vec4f(0.5))',
      'floor(a)',
      'ceil(a)',
      'round(a)',
      'trunc(a)',
      'fract(a)',
      'sign(a)',
      'step(a, b)',
      'mix(a, b, c.x)',
      'sqrt(abs(a))',
      'inverseSqrt(abs(a) + 1)',
      'saturate(a)',
      'select(a, b, c > a)',
    ),
  ],
  'geometric built-ins': [
    each(
      'vec4f(cross(a.xyz, b.xyz), dot(a, b))',
      'normalize(a)',
      'vec4f(length(a), distance(a, b), f32(all(a < b)), f32(any(a < b)))',
    ),
  ],
  matrices: [
    `let m = mat3x3f(a.xyz, b.xyz, c.xyz); let n = mat2x4f(a, b);
    ${each('vec4f(m * a.yzw, determinant(m))', 'vec4f(a.yzw * m, 0)', 'vec4f((m * transpose(m))[1], 0)', 'vec4f((m + m * 2)[i % 3], 0)', 'n * c.xy', 'vec4f(c * n, 0, 0)')}`,
  ],
  conversions: [
    each(
      'vec4f(vec4i(a * 100))',
      'vec4f(vec4u(abs(a) * 100))',
      'vec4f(a > b)',
      'bitcast<vec4f>(bitcast<vec4u>(a) ^ vec4u(0x80000000))',
      'vec4f(f32(i + argument))',
    ),
  ],
  'postfixes of a bracketed expression': [
    each('(a.wzyx).yyzx', 'vec4f((inputs[i][1]).y, (inputs[i])[2].z, ((*out)[9]).x, -(a.xy).y)'),
  ],
  'local arrays indexed at run time': [
    `var list = array<vec4f, 3>(a, b, c); list[i % 3] += c; list[(i + 1) % 3][i & 3] = 9; var v = a; v[u32(abs(b.x))] = 7;
    ${each('list[0]', 'list[1]', 'list[2]', 'list[u32(abs(a.x))]', 'v', 'TABLE[i & 1]', 'inputs[i][i % 16]')}`,
    'const TABLE = array<vec4f, 2>(vec4f(1, 2, 3, 4), vec4f(5, 6, 7, 8));',
  ],
  'structs, pointers and early returns': [
    `var s = S(a.xyz, b.x); let copy = s; grow(&s, c.x); if (a.x > 1) { return; }
    ${each('vec4f(s.v, s.k)', 'vec4f(copy.v, copy.k)', 'vec4f(first(a), first(b), first(c), 0)')}`,
    `struct S { v: vec3f, k: f32 }
    fn grow(s: ptr<function, S>, by: f32) { if (by < 0) { (*s).k = by; return; } (*s).v *= by; }
    fn first(v: vec4f) -> f32 { for (var k = 0; k < 4; k++) { if (v[k] > 0.5) { return v[k]; } } return -1; }`,
  ],
  'a load after a store to the same place': [
    '(*out)[0] = a; (*out)[0].y += 1; let seen = (*out)[0]; (*out)[0] = b; (*out)[1] = seen;',
  ],
};

const INTEGER_PROGRAMS = {
  'integer arithmetic': [
    each(
      'a + b * c - 1',
      'a / b',
      'a % b',
      '(a & b) | (~c ^ a)',
      'a << vec4u(b)',
      'a >> vec4u(b)',
      'a >> vec4u(argument)',
      'min(a, b)',
      'max(a, b)',
      'abs(a)',
      'select(a, b, a <= c)',
    ),
  ],
  'selects that are a minimum or a maximum, and shifts of a constant': [
    each(
      'select(a, b, b < a)',
      'select(a, b, b >= a)',
      'select(a, b, a != b)',
      'a & ~b',
      '(a - a + 1) << vec4u(b)',
      '(a - a + 7) << vec4u(c)',
    ),
  ],
  'bit counts': [each('countLeadingZeros(a)', 'countTrailingZeros(a)', 'countOneBits(a)')],
  'short circuits': [
    'if (a.x > 5 && note(i, 1)) { (*out)[0] = a; } if (b.x > 5 || note(i, 2)) { (*out)[3] = b; }',
    'fn note(i: u32, at: u32) -> bool { outputs[i][at].x = 1; return (i & 1) == 0; }',
  ],
};

test.each(Object.entries(FLOAT_PROGRAMS))('the compiler agrees with Dawn on %s', async (_, [body, declarations]) => {
  const wgsl = program('f32', body, declarations);
  const [, expected] = (await runOnDawn(wgsl, [floats, untouched], RANGE)).map(
    ({ buffer }) => new Float32Array(buffer),
  );
  const [single, wide] = [1, 4].map(
    (lanes) => new Float32Array(runCompiled(wgsl, [floats, untouched], { ...RANGE, lanes })[1].buffer),
  );
  expect(wide).toEqual(single);
  const rewritten = new Float32Array((await runRewritten(wgsl, [floats, untouched], RANGE))[1].buffer);
  for (const results of [single, rewritten])
    expect(
      [...results].filter((value, at) => !(Math.abs(value - expected[at]) <= 1e-5 * (1 + Math.abs(value)))),
    ).toEqual([]);
});

const integerCases = Object.entries(INTEGER_PROGRAMS).flatMap(([name, source]) =>
  ['u32', 'i32'].map((scalar) => [name, scalar, source]),
);
test.each(integerCases)('the compiler agrees with Dawn on %s in %s', async (_, scalar, [body, declarations]) => {
  const wgsl = program(scalar, body, declarations);
  const expected = await runOnDawn(wgsl, [integers, untouched], RANGE);
  for (const lanes of [1, 4]) expect(runCompiled(wgsl, [integers, untouched], { ...RANGE, lanes })).toEqual(expected);
  expect(await runRewritten(wgsl, [integers, untouched], RANGE)).toEqual(expected);
});

test('a division by a constant is correctly rounded, whether or not it becomes a product', () => {
  const divisors = [2, -0.25, 1024, 3, 0.1, -7, 2 ** 127, 2 ** -100];
  const wgsl = program('f32', each(...divisors.map((divisor) => `a / ${divisor.toExponential()}f`)));
  const inputs = new Float32Array(floats.buffer);
  for (const lanes of [1, 4]) {
    const outputs = new Float32Array(runCompiled(wgsl, [floats, untouched], { ...RANGE, lanes })[1].buffer);
    for (let i = RANGE.begin; i < RANGE.end; i++)
      expect(divisors.map((_, at) => outputs[i * WORDS + 4 * at])).toEqual(
        divisors.map((divisor) => Math.fround(inputs[i * WORDS] / Math.fround(divisor))),
      );
  }
});

test('atomics agree with Dawn when every invocation meets at the same words', async () => {
  const wgsl = `
    @group(0) @binding(0) var<storage, read_write> inputs: array<u32>;
    @group(0) @binding(1) var<storage, read_write> totals: array<atomic<u32>>;
    fn kernel(i: u32, argument: u32) {
      let x = inputs[i];
      atomicAdd(&totals[i % 3], x); atomicSub(&totals[3], x); atomicMax(&totals[4], x); atomicMin(&totals[5], x);
      if (x > 6) { atomicOr(&totals[6], x & 0x1111); atomicAnd(&totals[7], x | 0xffff); atomicXor(&totals[8], x); }
      atomicStore(&totals[700 + i], atomicExchange(&totals[100 + i], x) + atomicLoad(&totals[100 + i]));
    }`;
  const expected = await runOnDawn(wgsl, [integers, untouched], RANGE);
  for (const lanes of [1, 4])
    for (const isShared of [0, 1])
      expect(runCompiled(wgsl, [integers, untouched], { ...RANGE, lanes, isShared })).toEqual(expected);
  expect(await runRewritten(wgsl, [integers, untouched], RANGE)).toEqual(expected);
});

test.each([
  ['sin(40 * a)', (a) => Math.sin(Math.fround(40 * a))],
  ['cos(40 * a)', (a) => Math.cos(Math.fround(40 * a))],
  ['tan(a / 2)', (a) => Math.tan(a / 2)],
  ['atan2(a, b)', Math.atan2],
  ['atan(9 * a) + asin(b / 2) - acos(a / 2)', (a, b) => Math.atan(9 * a) + Math.asin(b / 2) - Math.acos(a / 2)],
  ['exp(4 * a)', (a) => Math.exp(4 * a)],
  ['log(abs(a))', (a) => Math.log(Math.abs(a))],
  ['pow(abs(a), b)', (a, b) => Math.abs(a) ** b],
])('%s is within a few millionths of the true value', (expression, exact) => {
  const given = new Float32Array(floats.buffer);
  for (const lanes of [1, 4]) {
    const [, words] = runCompiled(program('f32', each(expression)), [floats, untouched], { end: COUNT, lanes });
    new Float32Array(words.buffer).forEach((value, at) => {
      const expected = exact(given[at], given[at + 4]);
      if (at % WORDS < 4) expect(Math.abs(value - expected)).toBeLessThan(2e-6 * Math.max(Math.abs(expected), 1));
    });
  }
});

test('four lanes that share a group share its loop, and still keep their own sums', async () => {
  const wgsl = program(
    'u32',
    `var sum = a;
    for (var k = 0u; k < 1 + (inputs[i >> 2][3].x & 7); k++) { sum += b * inputs[i >> 3][k] + vec4u(i >> 1); }
    (*out)[0] = sum;`,
  );
  const expected = await runOnDawn(wgsl, [integers, untouched], RANGE);
  for (const lanes of [1, 4]) expect(runCompiled(wgsl, [integers, untouched], { ...RANGE, lanes })).toEqual(expected);
  expect(await runRewritten(wgsl, [integers, untouched], RANGE)).toEqual(expected);
});

test('a load sees each store that can have reached its word, by whatever path', async () => {
  const wgsl = program(
    'u32',
    `let k = a.x & 3; let same = (i + argument) - 5;
    let before = (*out)[1] + (*out)[2];
    (*out)[k].y = b.y;
    let after = (*out)[1] + (*out)[2];
    outputs[same][2][a.y & 3] = c.z;
    var sum = (*out)[2];
    for (var n = 0u; n < k; n++) { sum += (*out)[1]; if (n != 1) { (*out)[1].w += sum.y; } }
    if (k > 1 && (*out)[1].y > 3) { (*out)[1].x = 9; }
    ${each('before', '(*out)[1] + after', '(*out)[2] + sum')}`,
  );
  const expected = await runOnDawn(wgsl, [integers, untouched], RANGE);
  for (const lanes of [1, 4]) expect(runCompiled(wgsl, [integers, untouched], { ...RANGE, lanes })).toEqual(expected);
  expect(await runRewritten(wgsl, [integers, untouched], RANGE)).toEqual(expected);
});

test.each([
  [0, 5],
  [8101, 8330],
  [8320, 8384],
])('a kernel with a prefetch function runs each index from %d to %d once', (begin, end) => {
  const declaration = '@group(0) @binding(0) var<storage, read_write> runs: array<u32>;';
  const wgsl = `${declaration} fn kernel(i: u32) { runs[i]++; }`;
  const prefetch = `${declaration} fn kernel(i: u32) -> u32 { return runs[i]; }`;
  const none = new Uint32Array(8448);
  for (const lanes of [1, 4])
    expect(runCompiled(wgsl, [none], { begin, end, lanes, prefetch })).toEqual([none.slice().fill(1, begin, end)]);
});

const RECORDS = `
  struct Inner { u: vec2u, k: u32 }
  struct Record { first: u32, v: vec3u, @align(32) list: array<Inner, 2>, @size(8) last: u32 }
  @group(0) @binding(0) var<storage, read_write> inputs: array<Record>;
  @group(0) @binding(1) var<storage, read_write> outputs: array<Record>;
  fn kernel(i: u32, argument: u32) {
    let other = inputs[(i * 7) % 12];
    outputs[i].first = other.v.z + inputs[i].last;
    if ((i & 1) == 0) { outputs[i].list[other.first & 1].k = inputs[i].list[1].u.y; } else { outputs[i].last = other.list[0].k; }
  }`;

/** Each lane walks its own records of several groups, and then takes one of a group that differs between lanes. */
const COLUMNS = RECORDS.replace(
  /let other[^]*/,
  `for (var group = 0u; group < 2; group++) {
      let own = (group << 2) | (i & 3);
      if (i != 2) { outputs[own].list[group].k = inputs[own].v.y + inputs[own].list[i & 1].u.x; }
    }
    outputs[((1 + (i & 1)) << 2) | (i & 3)].last = inputs[((i & 1) << 2) | (i & 3)].first;
  }`,
);

test.each([
  ['by invocation', RECORDS, { begin: 1, end: 11 }],
  ['by group and lane', COLUMNS, { begin: 1, end: 4 }],
])(
  'records are laid out as Dawn lays them out, and interleaving only moves their words: %s',
  async (_name, wgsl, range) => {
    const stride = 24;
    const buffers = [integers, untouched].map((words) => words.slice(0, 12 * stride));
    const expected = await runOnDawn(wgsl, buffers, range);
    const sourceOf = (at) =>
      (4 * Math.floor(at / (4 * stride)) + (at % 4)) * stride + Math.floor((at % (4 * stride)) / 4);
    const interleave = (words) => words.map((_, at) => words[sourceOf(at)]);
    for (const lanes of [1, 4]) {
      expect(runCompiled(wgsl, buffers, { ...range, lanes })).toEqual(expected);
      expect(runCompiled(wgsl, buffers.map(interleave), { ...range, lanes, interleaved: new Set([0, 1]) })).toEqual(
        expected.map(interleave),
      );
    }
  },
);

test.each([
  ['fn kernel(i: u32) {\n\n  let x = sinh(f32(i)); }', /line 3: the function sinh is not supported/],
  ['\nvar<workgroup> tile: array<u32, 4>;\nfn kernel(i: u32) {}', /line 2: var<workgroup> is not supported/],
  [
    'fn kernel(i: u32) {\n  loop { continuing { break if i > 0; } } }',
    /line 2: the statement continuing is not supported/,
  ],
  ['fn kernel(i: u32) {\n  let x = 0.5f * i; }', /line 2: there is no operator f32 \* u32/],
  ['fn kernel(i: u32) {\n  let = 1; }', /line 2: expected a name/],
  ['fn kernel(i: u32) {\n  var x: f16; }', /line 2: the type f16 is not supported/],
])('what the compiler does not take is refused by name and line: %#', (wgsl, message) => {
  const attempt = () => compile([{ name: 'kernel', wgsl, lanes: 4 }]);
  expect(attempt).toThrow(CompileError);
  expect(attempt).toThrow(message);
});

test('in a shader too, interleaving only moves rows, by whatever kind of index a record is reached', async () => {
  const wgsl = RECORDS.replace('% 12];', '% 12]; outputs[i].v = inputs[i + 1].v + inputs[33].list[i & 1].u[i % 2];');
  const [range, rows] = [{ begin: 1, end: 59 }, 6];
  const buffers = [floats, new Uint32Array(997)].map((words) =>
    Uint32Array.from({ length: 256 * rows }, (_, at) => words[at % 997]),
  );
  const expected = await runOnDawn(wgsl, buffers, range);
  const rowOf = (row) =>
    (32 * Math.floor(row / (32 * rows)) + (row % 32)) * rows + Math.floor((row % (32 * rows)) / 32);
  const interleave = (words) => words.map((_, at) => words[4 * rowOf(at >> 2) + (at % 4)]);
  expect(await runRewritten(wgsl, buffers, range)).toEqual(expected);
  expect(await runRewritten(wgsl, buffers.map(interleave), { ...range, interleaved: new Set([0, 1]) })).toEqual(
    expected.map(interleave),
  );
});

test.each([
  ['only loads them', 'records[i].plain = atomicLoad(&records[0].total);', false],
  ['stores one', 'atomicStore(&records[0].total, records[i].plain);', true],
  ['adds to one', 'records[i].plain = atomicAdd(&records[0].total, 1);', true],
])('a shader keeps atomics only if it changes one: one that %s', (_, statement, isAtomic) => {
  const wgsl = `struct Record { total: atomic<u32>, plain: u32 }
    @group(0) @binding(0) var<storage, read_write> records: array<Record>;
    fn kernel(i: u32, argument: u32) { ${statement} }`;
  expect(compileShader({ name: 'kernel', wgsl }).includes('atomic')).toBe(isAtomic);
});
