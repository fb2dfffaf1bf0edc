/** The choice that the page's address holds. */
export interface Choice {
  readonly scene?: string;
  readonly backend?: string;
  readonly count?: string;
}

export function readAddress(): Choice {
  const { scene, backend, count } = Object.fromEntries(new URLSearchParams(location.search));
  return { scene, backend, count };
}

export function addressOf(choice: Choice): string {
  return `?${new URLSearchParams(Object.entries(choice).filter(([, value]) => value))}`;
}
