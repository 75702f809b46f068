interface Rule {
  flags: string[];
  takesValue?: true;
  reason: string;
  /** Harmless in pi's own terminal UI, where Pier follows no conversation. */
  inTerminal?: true;
}

const RULES: Rule[] = [
  {
    flags: ['--extension', '-e'],
    takesValue: true,
    reason: 'would load code that you have not reviewed (add it to the profile’s extensions)',
  },
  { flags: ['--approve', '-a'], reason: 'would trust every folder unseen' },
  { flags: ['--agent-dir'], takesValue: true, reason: 'would take pi away from Pier’s gate and gateways' },
  { flags: ['--api-key'], takesValue: true, reason: 'would show a key to the agent (give it to a gateway)' },
  { flags: ['--session-dir'], takesValue: true, reason: 'would move the profile’s conversations' },
  {
    flags: ['--system-prompt'],
    takesValue: true,
    reason: 'would drop the other instructions (use the profile’s own)',
    inTerminal: true,
  },
  {
    flags: ['--provider', '--model'],
    takesValue: true,
    reason: 'would contradict the profile’s model',
    inTerminal: true,
  },
  {
    flags: ['--mode', '--export', '--session', '--session-id', '--fork'],
    takesValue: true,
    reason: 'is set by Pier',
    inTerminal: true,
  },
  {
    flags: '-- -p --print -c --continue -r --resume --no-session --list-models -h --help -v --version'.split(' '),
    reason: 'does not work in a conversation',
    inTerminal: true,
  },
];

/** Each of these would give a guarded profile more than its contract says. */
const GUARD_RULES: Rule[] = [
  {
    flags: '--tools -t --skill --prompt-template --system-prompt --append-system-prompt --session --fork'.split(' '),
    takesValue: true,
    reason: 'would loosen a guarded profile',
  },
];

/**
 * Extra arguments for pi, less those that would undo the gate or the launch. A flag is refused even where it might be
 * another's value, since an extension can change what takes one.
 */
export function sortArguments(
  args: string[],
  use: 'profile' | 'terminal',
  isGuarded = false,
): { kept: string[]; refused: string[] } {
  const rules = isGuarded ? [...GUARD_RULES, ...RULES] : RULES;
  const kept: string[] = [];
  const refused: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const argument = args[index] as string;
    const [flag = ''] = argument.split('=');
    const rule = rules.find(({ flags, inTerminal }) => flags.includes(flag) && !(inTerminal && use === 'terminal'));
    if (rule) refused.push(`the argument ${flag} ${rule.reason}`);
    else kept.push(argument);
    if (rule?.takesValue && flag === argument) index++;
  }
  return { kept, refused };
}
