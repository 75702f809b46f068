import type { Exported, Part } from './parts.ts';

/** Longer than any run of backticks in the text, so that the text cannot close it. */
function fenced(text: string): string {
  const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length + 1), 3));
  return `${fence}\n${text.trimEnd()}\n${fence}`;
}

function literal(text: string): string {
  return text.replace(/[\\`*_[\]<>&#]/g, '\\$&');
}

function render(part: Part): string {
  switch (part.kind) {
    case 'speaker':
      return `## ${part.name}`;
    case 'prompt':
      return part.text.replace(/^/gm, '> ');
    case 'reply':
      return part.text;
    case 'aside':
      return fenced([part.label, ...part.texts].join('\n\n'));
    case 'image':
      return `![Image](${part.url})`;
  }
}

export function toMarkdown({ title, about, parts }: Exported): string {
  return `${[`# ${literal(title)}`, literal(about), ...parts.map(render)].join('\n\n')}\n`;
}
