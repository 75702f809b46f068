import type { LaunchPreview } from '../../shared/launch.ts';
import { describeFolder } from '../../shared/remote-folder.ts';
import { joinWords } from '../../shared/shell-words.ts';
import { LEASE_VARIABLE, NONCE_VARIABLE } from '../companion/protocol.ts';
import { sessionFileFor } from '../history/folders.ts';
import type { Home } from '../home/home.ts';
import { MARK_VARIABLE } from '../processes/marks.ts';
import { STAND_INS } from '../remote/protocol.ts';
import { maskCredentials } from '../trust/mask.ts';
import { conversationCommand } from './plan.ts';
import type { Launch } from './planner.ts';

const EACH_TIME = '(new at each launch)';

/** The plan as the supervisor would carry it out. */
export function previewLaunch({ profile, plan, model }: Launch, home: Home, known: string[]): LaunchPreview {
  const mask = (text: string): string => maskCredentials(text, known);
  const env = { ...plan.env, [LEASE_VARIABLE]: EACH_TIME, [NONCE_VARIABLE]: EACH_TIME, [MARK_VARIABLE]: EACH_TIME };
  const lines: string[][] = [];
  const sessionFile = plan.remote ? STAND_INS.sessionFile : sessionFileFor(home, profile, 'CONVERSATION');
  for (const word of conversationCommand(plan, model, sessionFile)) {
    if (lines.length < 2 || word.startsWith('--')) lines.push([word]);
    else lines.at(-1)?.push(word);
  }
  return {
    command: lines.map((words) => mask(joinWords(words))),
    cwd: describeFolder(plan.cwd),
    variables: Object.entries(env)
      .sort(([a], [b]) => a.localeCompare(b))
      .map(([name, value]) => ({
        name,
        value: plan.secretVariables.includes(name) ? undefined : mask(value),
      })),
    agentDir: plan.agentDir,
    files: Object.entries(plan.files).map(([name, text]) => ({ name, text: mask(text) })),
    links: Object.entries(plan.links).map(([name, target]) => ({ name, target })),
  };
}
