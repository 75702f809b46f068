import type { MarkedToken, Token, Tokens } from 'marked';
import { createElement, Fragment, type ReactNode } from 'react';
import { isSafeLink } from '../../shared/links.ts';
import { CodeBlock } from './code-block.tsx';

// Tokens become React elements and never HTML, so nothing that a model writes can become markup.

function decodeEntities(text: string): string {
  return text.replace(
    /&#?\w+;/g,
    (entity) => new DOMParser().parseFromString(entity, 'text/html').body.textContent || entity,
  );
}

function link(href: string, children: ReactNode): ReactNode {
  return isSafeLink(href) ? (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  ) : (
    children
  );
}

/** As children in a fixed order, which React needs no keys for. */
function element(tag: string | typeof Fragment, props: object | null, children: ReactNode[]): ReactNode {
  return createElement(tag, props, ...children);
}

function within(tag: string | typeof Fragment, tokens: Token[]): ReactNode {
  return element(tag, null, tokens.map(renderToken));
}

function row(tag: 'th' | 'td', cells: Tokens.TableCell[]): ReactNode {
  return element(
    'tr',
    null,
    cells.map(({ align, tokens }) => element(tag, { align }, tokens.map(renderToken))),
  );
}

export function renderToken(anyToken: Token): ReactNode {
  const token = anyToken as MarkedToken;
  switch (token.type) {
    case 'space':
    case 'def':
      return null;
    case 'paragraph':
      return within('p', token.tokens);
    case 'heading':
      return within(`h${token.depth}`, token.tokens);
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return within(token.type, token.tokens);
    case 'list':
      return element(
        token.ordered ? 'ol' : 'ul',
        { start: token.ordered ? token.start : undefined },
        token.items.map(renderToken),
      );
    case 'list_item':
      return within('li', token.tokens);
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'table':
      return (
        <table>
          <thead>{row('th', token.header)}</thead>
          {element(
            'tbody',
            null,
            token.rows.map((cells) => row('td', cells)),
          )}
        </table>
      );
    case 'code':
      return <CodeBlock text={token.text} language={token.lang} />;
    case 'codespan':
      return <code>{token.text}</code>;
    case 'hr':
    case 'br':
      return createElement(token.type);
    case 'link':
      return link(token.href, within(Fragment, token.tokens));
    case 'image': // Loading it would tell its host that the reply was read, and could carry data there.
      return link(token.href, token.text || token.href);
    case 'text':
      return token.tokens ? within(Fragment, token.tokens) : decodeEntities(token.text);
    case 'escape':
      return token.text;
    case 'html':
      return token.block ? <p className="whitespace-pre-wrap">{token.raw.trimEnd()}</p> : token.raw;
  }
}
