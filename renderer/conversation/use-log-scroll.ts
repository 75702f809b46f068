import { type RefCallback, useCallback } from 'react';

/** Keeps a scrolling element at its end as its content grows, until the user scrolls or pages up to read. */
export function useLogScroll(): RefCallback<HTMLElement> {
  return useCallback((scroller: HTMLElement) => {
    let isStuck = true;
    let lastTop = 0;
    const onScroll = (): void => {
      const { scrollTop, scrollHeight, clientHeight } = scroller;
      if (scrollHeight - scrollTop - clientHeight < 8) isStuck = true;
      else if (scrollTop < lastTop) isStuck = false;
      lastTop = scrollTop;
    };
    // The cursor is in the prompt box, where these keys would do nothing.
    const onKeyDown = (event: KeyboardEvent): void => {
      const pages = { PageUp: -1, PageDown: 1 }[event.key];
      if (!pages || !(event.target instanceof HTMLTextAreaElement)) return;
      event.preventDefault();
      scroller.scrollBy({ top: pages * scroller.clientHeight * 0.85 });
    };
    const sizes = new ResizeObserver(() => isStuck && scroller.scrollTo({ top: scroller.scrollHeight }));
    for (const element of [scroller, ...scroller.children]) sizes.observe(element);
    scroller.addEventListener('scroll', onScroll);
    window.addEventListener('keydown', onKeyDown);
    return () => {
      window.removeEventListener('keydown', onKeyDown);
      sizes.disconnect();
      scroller.removeEventListener('scroll', onScroll);
    };
  }, []);
}
