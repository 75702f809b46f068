import { randomBytes } from 'node:crypto';
import { times } from './stage.ts';

/** Skills of ten files each, with about 10 kB of prose in a file. */
export function skillFiles(count: number) {
  const prose = () => `${randomBytes(1000).toString('hex').replace(/.{6}/g, 'The tide at $& is read first. ')}\n`;
  return Object.fromEntries(
    times(count, (n) => {
      const skill = `tide-${Math.floor(n / 10)}`;
      return n % 10
        ? [`skills/${skill}/notes-${n}.md`, prose()]
        : [`skills/${skill}/SKILL.md`, `---\nname: ${skill}\ndescription: Reads tide tables\n---\n${prose()}`];
    }),
  );
}
