import { type Command, Option } from 'commander';
import { PierError } from '../../shared/problem.ts';
import { fromHere } from '../platform/paths.ts';
import { locateTarget } from '../platform/real-path.ts';
import { connect } from './connect.ts';
import { hasTerminal } from './input.ts';
import { jsonOption, profileOption } from './options.ts';
import { note, printJson } from './output.ts';
import { askAbout, showReview } from './review.ts';

interface TrustOptions {
  profile?: string;
  allowCode?: boolean;
  own?: boolean;
  forget?: boolean;
  json?: boolean;
}

async function trust(folder: string, { profile, allowCode, own, forget, json }: TrustOptions): Promise<void> {
  const client = await connect();
  const cwd = fromHere(folder);
  if (forget) return client.call('trust.forget', { id: locateTarget(cwd, cwd).path });

  const scope = { profile: profile ?? (await client.read('settings')).profile, cwd };
  const reviews = await client.call('trust.pending', { ...scope, again: true, always: own });
  if (json) printJson(reviews);
  if (reviews.length === 0) return note('Nothing here, or in the profile, waits for a review.');

  if (allowCode || own) {
    for (const { id, digest, title, kind } of reviews) {
      // A profile's extension is not the user's own just because this folder is.
      await client.call('trust.decide', {
        ...scope,
        id,
        digest,
        decision: own && kind === 'project' ? 'own' : 'trusted',
      });
      note(`Trusted ${title}`);
    }
  } else if (hasTerminal() && !json) {
    if (!(await askAbout(client, scope, reviews))) process.exitCode = 1;
  } else if (!json) {
    for (const review of reviews) showReview(review);
    throw new PierError({
      code: 'trust',
      message: 'There is no terminal to ask at.',
      hint: 'Add --allow-code to agree.',
    });
  }
}

export function addTrustCommand(program: Command): void {
  program
    .command('trust')
    .description('review the code that a folder and a profile would run')
    .argument('[dir]', 'the folder', '.')
    .addOption(profileOption())
    .option('--allow-code', 'agree to all of it without being asked')
    .option('--own', 'as --allow-code, and never ask about changes to the folder')
    .addOption(new Option('--forget', 'forget the decision about the folder').conflicts(['allowCode', 'own', 'json']))
    .addOption(jsonOption())
    .action(trust);
}
