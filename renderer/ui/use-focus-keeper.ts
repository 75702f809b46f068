import { useEffect } from 'react';

const LANDINGS = 'h2, input:enabled:not([type=checkbox], [type=radio])';

/** Focuses the first heading or text field of what surrounded a control, or else that surrounding itself. */
function land(ancestors: HTMLElement[]): void {
  const around = ancestors.find((element) => element.isConnected && element.offsetHeight > 0);
  if (!around) return;
  const target = around.querySelector<HTMLElement>(LANDINGS) ?? around;
  if (target.tabIndex < 0) {
    target.tabIndex = -1;
    target.style.outline = 'none';
  }
  target.focus({ preventScroll: true });
}

/** When the focused control goes with what it added or removed, the focus stays nearby and does not fall to the page. */
export function useFocusKeeper(): void {
  useEffect(() => {
    let path: HTMLElement[] = [];
    const remember = (event: FocusEvent): void => {
      path = event.composedPath().filter((target) => target instanceof HTMLElement);
    };
    const observer = new MutationObserver(() => {
      if (path[0]?.isConnected === false && document.activeElement === document.body) land(path.splice(0));
    });
    observer.observe(document.body, { childList: true, subtree: true });
    document.addEventListener('focusin', remember);
    return () => {
      observer.disconnect();
      document.removeEventListener('focusin', remember);
    };
  }, []);
}
