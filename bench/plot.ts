import type { Row } from './report.ts';

const PANEL = { width: 380, height: 270, left: 52, right: 24, top: 34, bottom: 42 };
const COLORS = ['#7f8aa3', '#3b9bd9', '#8b6fd6', '#e3b341', '#e8590c', '#2f9e44', '#c2255c'];

const text = (x: number, y: number, words: unknown, more = 'text-anchor="middle"'): string =>
  `<text x="${x.toFixed(0)}" y="${y.toFixed(0)}" ${more}>${words}</text>`;

/** A scale over whole powers of ten, and those powers. */
function decades(values: number[], from: number, to: number): [(value: number) => number, number[]] {
  const low = Math.floor(Math.log10(Math.min(...values)));
  const span = Math.max(Math.ceil(Math.log10(Math.max(...values))) - low, 1);
  const ticks = Array.from({ length: span + 1 }, (_, at) => Number(`1e${low + at}`));
  return [(value) => Math.round(from + ((to - from) * (Math.log10(value) - low)) / span), ticks];
}

function panelOf(rows: readonly Row[], titles: readonly string[]): string {
  const { width, height, left, right, top, bottom } = PANEL;
  const [x, sizes] = decades(
    rows.map(({ size }) => size),
    left,
    width - right,
  );
  const [y, times] = decades(
    rows.map(({ time }) => time),
    height - bottom,
    top,
  );
  const lines = titles.map((title, at) => {
    const points = rows.filter((row) => row.title === title).map(({ size, time }) => `${x(size)},${y(time)}`);
    return `<polyline points="${points.join(' ')}" fill="none" stroke="${COLORS[at]}" stroke-width="2"/>`;
  });
  return [
    text(width / 2, 20, `${rows[0].scene}: ms a step, against bodies`),
    ...times.map(
      (time) =>
        `<path d="M${left} ${y(time)}H${width - right}" stroke="#dde"/>${text(left - 6, y(time) + 4, time, 'text-anchor="end"')}`,
    ),
    ...sizes.map((size) => text(x(size), height - bottom + 16, size.toLocaleString('en'))),
    ...lines,
  ].join('\n');
}

/** Step time against body count as an SVG picture, with a panel for each scene. */
export function plotOf(all: readonly Row[]): string {
  const rows = all.filter(({ suite }) => suite === 'stepping');
  const [scenes, titles] = (['scene', 'title'] as const).map((field) => [...new Set(rows.map((row) => row[field]))]);
  const panels = scenes.map(
    (scene, at) =>
      `<g transform="translate(${at * PANEL.width})">${panelOf(
        rows.filter((row) => row.scene === scene),
        titles,
      )}</g>`,
  );
  const legend = titles.map((title, at) =>
    text(PANEL.left + 130 * at, PANEL.height - 4, `— ${title}`, `fill="${COLORS[at]}" font-weight="bold"`),
  );
  const size = `width="${scenes.length * PANEL.width}" height="${PANEL.height + 8}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="12" fill="#334">
<rect ${size} fill="#fff"/>\n${[...panels, ...legend].join('\n')}\n</svg>\n`;
}
