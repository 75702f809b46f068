/** A ref for what should scroll into view as it appears or becomes current. */
export function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}
