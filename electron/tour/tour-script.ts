import type { ScriptedReply, ScriptedRequest } from './script.ts';

export const TOUR_FILES = {
  'tides.csv': 'time,height_m\n03:10,0.6\n09:24,4.1\n15:38,0.8\n21:52,4.4\n',
  'README.md': '# Tour\n\nA scratch folder for Pier’s Tour. Nothing in it matters.\n',
};

/** Worked out from what pi's real `read` returned, so editing the file changes the answer. */
function highestTide(csv: string): string | undefined {
  const tides = [...csv.matchAll(/^(\d\d:\d\d),([\d.]+)/gm)].map(([, time, height]) => ({
    time,
    height: Number(height),
  }));
  const [highest] = tides.sort((a, b) => b.height - a.height);
  return highest && `${highest.height} m at ${highest.time}`;
}

const NEXT_STEPS = `To work with a real model:

1. **Add a gateway**: its URL, your key and a model. The key goes into the system keychain, and pi never sees it.
2. **Add a profile** that uses it.

Both are in the manager, which opens from the tray icon. In a terminal, use \`pier gateway add\` and \`pier profile add\`.`;

function step(results: string[]): ScriptedReply {
  const [, csv, written] = results;
  if (results.length === 0) {
    return {
      text: 'This is the Tour. **My words are scripted** and no model is involved, but pi and its tools are real. I’ll start by looking around.',
      calls: [{ tool: 'ls', input: {} }],
    };
  }
  if (csv === undefined) return { calls: [{ tool: 'read', input: { path: 'tides.csv' } }] };

  const tide = highestTide(csv);
  if (!tide) return { text: `This folder has no tides for me to read, so the Tour ends here.\n\n${NEXT_STEPS}` };
  if (written === undefined) {
    return {
      text: `The highest tide is **${tide}**. I’ll note that in a file. Reading in this folder needed no approval; by default, writing does.`,
      calls: [{ tool: 'write', input: { path: 'high-tide.md', content: `# High tide\n\n${tide}\n` } }],
    };
  }
  const outcome = /^Successfully/.test(written)
    ? 'I wrote `high-tide.md`.'
    : 'That was refused, so nothing was written.';
  return { text: `${outcome} ${NEXT_STEPS}` };
}

export function tourScript({ results }: ScriptedRequest): ScriptedReply {
  return { ...step(results), wordDelayMs: 18 };
}
