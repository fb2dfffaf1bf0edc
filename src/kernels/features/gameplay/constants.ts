/** Numbers that the host shares with these kernels. Offsets and sizes count words of `gameplay`. */

export const MAX_KERNELS = 16;
/** The most data, tables and lists that one kernel can use. */
export const MAX_STORES = 16;
export const TALLIES = 16;

/** `gameplay` starts with a header for each of users' kernels. It has an `Entry` for each store that the kernel uses. */
export const Header = { group: 0, spawns: 1, params: 2, uses: 64, entryCount: 65, entries: 66, stride: 130 } as const;
/** A list has no place of its own, so `first` is its number. */
export const Entry = { kind: 0, first: 1, width: 2, length: 3, words: 4 } as const;
export const StoreKind = { data: 0, table: 1, list: 2 } as const;

/** Then come where the slots' `Life` records start, and where the stores end. Appended records wait after that. */
export const Directory = {
  lives: MAX_KERNELS * Header.stride,
  end: MAX_KERNELS * Header.stride + 1,
  words: MAX_KERNELS * Header.stride + 2,
} as const;

/** A slot's body, how often it has been spawned, and by which. */
export const Life = { id: 0, count: 1, spawner: 2, words: 3 } as const;
/** A record of data is for one body and life. Its values are followed by those that a kernel has set. */
export const Data = { id: 0, life: 1, values: 2, most: 30 } as const;
/** A record of a list: its store's number, its words of values, which run of a kernel appended it, and for what body. */
export const Appended = { list: 0, width: 1, run: 2, id: 3, values: 4 } as const;

/** What a kernel uses. A step does only the work that these call for. */
export const Use = {
  states: 1 << 0,
  data: 1 << 1,
  setsData: 1 << 2,
  contacts: 1 << 3,
  searches: 1 << 4,
  acts: 1 << 5,
  spawns: 1 << 6,
  pushesOthers: 1 << 7,
  grounds: 1 << 8,
  characters: 1 << 9,
  vehicles: 1 << 10,
  motors: 1 << 11,
  appends: 1 << 12,
  bounces: 1 << 13,
  editsContacts: 1 << 14,
  neighbours: 1 << 15,
} as const;

/** Added to a kernel's argument when it runs again, only to write what it appends. */
export const REPLAY = MAX_KERNELS;
