import { common, createLowlight } from 'lowlight';
import { createElement, type ReactNode } from 'react';

export type Highlighter = typeof highlight;

const lowlight = createLowlight(common);

type Node = ReturnType<typeof lowlight.highlight>['children'][number];

function render(node: Node): ReactNode {
  if (node.type !== 'element') return 'value' in node ? node.value : null;
  return createElement(
    'span',
    { className: [node.properties.className].flat().join(' ') },
    ...node.children.map(render),
  );
}

/** `info` is what follows a code fence. Its first word names the language, and none is guessed. */
export function highlight(text: string, info: string): ReactNode[] {
  const [language = ''] = info.toLowerCase().split(/[\s:{]/);
  return lowlight.registered(language) ? lowlight.highlight(language, text).children.map(render) : [text];
}
