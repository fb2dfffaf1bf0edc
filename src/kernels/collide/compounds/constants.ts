/** Numbers that the host shares with these kernels. */

/** In `PartNode.first`, the rest of the word is a part's slot. In `next`, it is the parent. */
export const NodeLink = { leaf: 0x40000000, up: 0x40000000 } as const;
