/** The page's own elements. Everything is written to them as text. */
export function element<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, text = ''): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), { textContent: text });
}

const SECONDS_SHOWN = 10;

/** Messages stack, and each goes in its own time. One that is said again takes its earlier place. */
export function showMessage(text: string, kind: 'note' | 'fault' = 'note'): void {
  const list = element('message');
  const message = Object.assign(make('p', text), { className: kind });
  const same = [...list.children].find(({ textContent }) => textContent === text);
  if (same) same.replaceWith(message);
  else list.append(message);
  setTimeout(() => message.remove(), 1000 * SECONDS_SHOWN);
}

export function showError(error: unknown, about?: string): void {
  showMessage((about ? `${about}: ` : '') + (error instanceof Error ? error.message : String(error)), 'fault');
}

/** Listens for keys, except while a field is being filled in. */
export function onKey(listener: (code: string, event: KeyboardEvent) => void, signal?: AbortSignal): void {
  const onKeyDown = (event: KeyboardEvent): void => {
    const isTyping = (event.target as Element).matches('input:not([type=checkbox]), select');
    if (!isTyping && !event.ctrlKey && !event.metaKey && !event.altKey) listener(event.code, event);
  };
  addEventListener('keydown', onKeyDown, { signal });
}
