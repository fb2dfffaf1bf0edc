import { d, std } from 'typegpu';

/*
 * Lock-free union-find with path halving (nearest to Anderson and Woll, "Wait-free Parallel Algorithms for the
 * Union-Find Problem", 1991). Parents only decrease, so a set's root is its lowest element, in any order of calls.
 */

export interface UnionFind {
  readonly rootOf: (element: number) => number;
  readonly unite: (first: number, second: number) => void;
}

/** `parentOf` is an atomic load. `lowerParent` is an atomic minimum, and gives the old value. */
export function unionFindOn(
  parentOf: (element: number) => number,
  lowerParent: (element: number, parent: number) => number,
): UnionFind {
  function rootOf(element: number): number {
    'use gpu';
    let at = d.u32(element);
    let parent = parentOf(at);
    while (parent !== at) {
      const next = parentOf(parent);
      if (next !== parent) lowerParent(at, next);
      at = parent;
      parent = next;
    }
    return at;
  }

  function unite(first: number, second: number): void {
    'use gpu';
    let a = rootOf(first);
    let b = rootOf(second);
    while (a !== b) {
      const high = std.max(a, b);
      const low = std.min(a, b);
      // If another invocation has given it a parent meanwhile, that one must join too.
      const displaced = lowerParent(high, low);
      a = rootOf(std.select(displaced, low, displaced === high));
      b = rootOf(low);
    }
  }

  return { rootOf, unite };
}
