/** Sorts records that kernels wrote in arbitrary order, and extracts their fields as columns. */
export class Table {
  private readonly source: Uint32Array;
  /** Where each record starts. */
  private starts: number[];

  constructor(floats: Float32Array, recordWords: number, count: number) {
    this.source = new Uint32Array(floats.buffer, floats.byteOffset, floats.length);
    this.starts = Array.from({ length: count }, (_, index) => index * recordWords);
  }

  /** Lists just the records that start at these words, in this order. */
  select(starts: number[]): this {
    this.starts = starts;
    return this;
  }

  /** Drops the records with this word in a field. */
  without(field: number, word: number): this {
    this.starts = this.starts.filter((at) => this.source[at + field] !== word);
    return this;
  }

  sortBy(...fields: number[]): this {
    const { source } = this;
    this.starts.sort((p, q) => {
      for (const field of fields)
        if (source[p + field] !== source[q + field]) return source[p + field] - source[q + field];
      return 0;
    });
    return this;
  }

  /** These fields of each record in turn. */
  words(...fields: number[]): Uint32Array<ArrayBuffer> {
    const column = new Uint32Array(fields.length * this.starts.length);
    let end = 0;
    for (const at of this.starts) for (const field of fields) column[end++] = this.source[at + field];
    return column;
  }

  floats(...fields: number[]): Float32Array {
    return new Float32Array(this.words(...fields).buffer);
  }

  /** Points of the world, each given as the fields of its position and its remainder. */
  locations(...pairs: [position: number, remainder: number][]): Float64Array {
    const remainders = this.vectors(...pairs.map(([, remainder]) => remainder));
    const points = new Float64Array(this.vectors(...pairs.map(([position]) => position)));
    for (let at = 0; at < points.length; at++) points[at] += remainders[at];
    return points;
  }

  vectors(...fields: number[]): Float32Array {
    return this.floats(...fields.flatMap((field) => [field, field + 1, field + 2]));
  }
}
