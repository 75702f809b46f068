import { type RefCallback, useCallback } from 'react';

/** Keeps a scrolling element at its end as its content grows, until the user scrolls up to read. */
export function useStickToBottom(): RefCallback<HTMLElement> {
  return useCallback((scroller: HTMLElement) => {
    let isStuck = true;
    let lastTop = 0;
    const onScroll = (): void => {
      const { scrollTop, scrollHeight, clientHeight } = scroller;
      if (scrollHeight - scrollTop - clientHeight < 8) isStuck = true;
      else if (scrollTop < lastTop) isStuck = false;
      lastTop = scrollTop;
    };
    const sizes = new ResizeObserver(() => isStuck && scroller.scrollTo({ top: scroller.scrollHeight }));
    for (const element of [scroller, ...scroller.children]) sizes.observe(element);
    scroller.addEventListener('scroll', onScroll);
    return () => {
      sizes.disconnect();
      scroller.removeEventListener('scroll', onScroll);
    };
  }, []);
}
