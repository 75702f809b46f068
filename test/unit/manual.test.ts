import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { Lexer, walkTokens } from 'marked';
import { expect, test } from 'vitest';
import { root } from '../../build/paths.ts';

const pagesIn = (folder: string) =>
  readdirSync(folder).flatMap((name) => (name.endsWith('.md') ? join(folder, name) : []));

function outline(page: string) {
  const found = { anchors: [], links: [] };
  void walkTokens(Lexer.lex(readFileSync(page, 'utf8')), (token) => {
    if (token.type === 'link' && !token.href.includes(':')) found.links.push(token.href);
    if (token.type === 'heading')
      found.anchors.push(
        token.text
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
  });
  return found;
}

test.for([...pagesIn(root), ...pagesIn(join(root, 'docs'))].map((page) => relative(root, page)))(
  'every link of %s leads to one place',
  (name) => {
    const page = join(root, name);
    const broken = outline(page).links.filter((link) => {
      const [path, anchor] = link.split('#');
      const target = path ? join(dirname(page), path) : page;
      return !existsSync(target) || (anchor && outline(target).anchors.filter((each) => each === anchor).length !== 1);
    });
    expect(broken).toEqual([]);
  },
);

test('the README leads to every page of the manual', () => {
  const pages = pagesIn(join(root, 'docs')).map((page) => relative(root, page).replaceAll('\\', '/'));
  expect(outline(join(root, 'README.md')).links).toEqual(expect.arrayContaining(pages));
});
