import { afterAll, expect, test } from 'vitest';
import { gatherResources } from '../../electron/exports/resources.ts';
import { Machine } from '../support/machine.ts';

const machine = new Machine();
afterAll(() => machine.stop());

test('an export leaves out of a skill the files and folders that hold keys, and says so', async () => {
  const secret = ['.env', '.envrc', '.netrc', '.pypirc', '.git-credentials', '.ssh/id_ed25519', '.aws/credentials'];
  const names = ['SKILL.md', '.env.example', ...secret];
  const folder = machine.folder('profile', Object.fromEntries(names.map((name) => [`skills/deploy/${name}`, 'x'])));

  const { files, notes } = await gatherResources({ folder, document: { skills: ['skills/deploy'] } });
  expect(files.map(({ path }) => path).sort()).toEqual(['skills/deploy/.env.example', 'skills/deploy/SKILL.md']);
  expect(notes).toHaveLength(secret.length);
});
