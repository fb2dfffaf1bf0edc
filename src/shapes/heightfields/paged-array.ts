/** An array that is copied on write, a page at a time, so that a new version costs about as much as what differs. */

export const PAGE = 256;
/** Pages are listed in groups, so that a new version need not copy a list of them all. */
const GROUP = 128;

type Page = Float32Array | Float64Array;

export class PagedArray {
  /** The numbers of the pages that this version has written. It must write none once it has a successor. */
  readonly written = new Set<number>();
  private readonly base: ArrayLike<number>;
  private readonly groups: (Page | undefined)[][];
  private readonly shared: readonly (Page | undefined)[][];

  /** `base` is never written. Values are kept as f32 if it has those, and otherwise as f64. */
  constructor(base: ArrayLike<number>, groups: readonly (Page | undefined)[][] = []) {
    this.base = base;
    this.shared = groups;
    this.groups = groups.slice();
  }

  successor(): PagedArray {
    return new PagedArray(this.base, this.groups);
  }

  read(from: number, count: number): Page {
    const values = this.base instanceof Float32Array ? new Float32Array(count) : new Float64Array(count);
    for (let at = from; at < from + count;) {
      const page = Math.floor(at / PAGE);
      const end = Math.min(PAGE * (page + 1), from + count);
      const own = this.groups[Math.floor(page / GROUP)]?.[page % GROUP];
      values.set(own?.subarray(at - PAGE * page, end - PAGE * page) ?? this.rangeOfBase(at, end), at - from);
      at = end;
    }
    return values;
  }

  write(to: number, values: Page): void {
    for (let at = to; at < to + values.length;) {
      const page = Math.floor(at / PAGE);
      const end = Math.min(PAGE * (page + 1), to + values.length);
      this.ownPage(page).set(values.subarray(at - to, end - to), at - PAGE * page);
      at = end;
    }
  }

  /** A copy of one page. The last may be short. */
  pageAt(page: number): Page {
    return this.read(PAGE * page, Math.min(PAGE, this.base.length - PAGE * page));
  }

  toArray(): Page {
    return this.read(0, this.base.length);
  }

  private rangeOfBase(from: number, end: number): ArrayLike<number> {
    return Array.isArray(this.base) ? this.base.slice(from, end) : (this.base as Page).subarray(from, end);
  }

  private ownPage(page: number): Page {
    const group = Math.floor(page / GROUP);
    if (!this.written.has(page)) {
      if (this.groups[group] === this.shared[group]) this.groups[group] = this.shared[group]?.slice() ?? [];
      this.groups[group][page % GROUP] = this.pageAt(page);
      this.written.add(page);
    }
    return this.groups[group][page % GROUP]!;
  }
}
