import type { Command } from 'commander';
import type { Finding } from '../../shared/doctor.ts';
import { connect } from './connect.ts';
import { jsonOption } from './options.ts';
import { print, printJson } from './output.ts';

const MARKS: Record<Finding['status'], string> = { ok: '✓', warning: '!', failed: '✗' };

function printFinding({ name, status, detail, problem, fix }: Finding): void {
  const more = [problem?.hint, problem?.details, fix && `\`pier doctor --fix\` will: ${fix.label}.`].filter(Boolean);
  print(`${[`${MARKS[status]} ${name}: ${detail}`, ...more].join('\n').replaceAll('\n', '\n    ')}\n`);
}

async function doctor(
  profile: string | undefined,
  { json, ...options }: { model?: string; fix?: boolean; json?: boolean },
): Promise<void> {
  const client = await connect();
  const findings = await client.call(
    'doctor.run',
    { profile, ...options },
    { onUpdate: json ? undefined : printFinding },
  );
  const ok = findings.every(({ status }) => status !== 'failed');
  if (json) printJson({ ok, checks: findings.map((finding) => ({ ...finding, ok: finding.status !== 'failed' })) });
  process.exitCode = ok ? 0 : 1;
}

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('send a small real request through each profile and gateway, and name what is wrong')
    .argument('[profile]', 'check only this profile')
    .option('--model <gateway/model>', 'check only this model')
    .option('--fix', 'apply the fixes that are found')
    .addOption(jsonOption())
    .action(doctor);
}
