import { Marked } from 'marked';
import { isSafeLink } from '../../../shared/links.ts';
import type { Exported, Part } from './parts.ts';

const MAX_MARKDOWN_LENGTH = 200_000;

/** A second fence: the page holds nothing that would run or load. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

const STYLE = `
:root { color-scheme: light dark; --line: light-dark(#e4e6e9, #2c2e32); --panel: light-dark(#f7f8f8, #222326);
  --muted: light-dark(#5c636b, #a0a6ad); }
body { max-width: 46rem; margin: 3rem auto; padding: 0 1.5rem; font: 15px/1.6 system-ui, sans-serif;
  overflow-wrap: anywhere; color: light-dark(#1c2024, #ecedee); background: light-dark(#fff, #18191b); }
header h1 { margin: 0; font-size: 1.4rem; }
header p, summary, .speaker { color: var(--muted); font-size: 13px; }
header p { margin: 0; }
.speaker { margin: 1.75rem 0 0.4rem; }
.plain { white-space: pre-wrap; }
.prompt, pre { padding: 0.6rem 0.8rem; border: 1px solid var(--line); border-radius: 8px; background: var(--panel); }
pre { white-space: pre-wrap; }
pre, code { font: 13px/1.5 ui-monospace, Menlo, monospace; }
p, pre, details, table { margin: 0.5rem 0; }
summary { cursor: pointer; white-space: pre-wrap; }
a { color: light-dark(#0b707a, #55c6d1); }
img { max-width: 100%; }
table { border-collapse: collapse; }
th, td { padding: 0.25rem 0.6rem; border: 1px solid var(--line); }
blockquote { margin-left: 0; padding-left: 1rem; border-left: 2px solid var(--line); }
`;

function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

const markdown = new Marked({
  // Unrecognised, HTML is text like any other, and is escaped as such.
  tokenizer: { html: () => undefined, tag: () => undefined },
  renderer: {
    image: ({ text, href }) => escaped(`${text} (${href})`),
    link({ href, tokens }): string {
      const text = this.parser.parseInline(tokens);
      return isSafeLink(href) ? `<a href="${escaped(href)}" rel="noreferrer">${text}</a>` : text;
    },
  },
});

function renderReply(text: string): string {
  try {
    if (text.length <= MAX_MARKDOWN_LENGTH) return markdown.parse(text, { async: false });
  } catch {
    // Nested too deeply to parse.
  }
  return `<p class="plain">${escaped(text)}</p>`;
}

function render(part: Part): string {
  switch (part.kind) {
    case 'speaker':
      return `<h2 class="speaker">${part.name}</h2>`;
    case 'prompt':
      return `<p class="prompt plain">${escaped(part.text)}</p>`;
    case 'reply':
      return renderReply(part.text);
    case 'aside': {
      const texts = part.texts.map((text) => `<pre>${escaped(text)}</pre>`);
      return `<details><summary>${escaped(part.label)}</summary>${texts.join('')}</details>`;
    }
    case 'image':
      return `<img alt="Image" src="${part.url}">`;
  }
}

export function toHtml({ title, about, parts }: Exported): string {
  return `<!doctype html>
<html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width">
<title>${escaped(title)}</title>
<style>${STYLE}</style>
<header><h1>${escaped(title)}</h1><p>${escaped(about)}</p></header>
<main>
${parts.map(render).join('\n')}
</main>
</html>
`;
}
