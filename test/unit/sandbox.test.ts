import { expect, test } from 'vitest';
import { withoutKeychainService } from '../../electron/sandbox/keychain-service.ts';
import { wrapCommandWithSandboxMacOS } from '../../node_modules/@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js';

test.skipIf(process.platform === 'win32')('the policy for macOS allows none of the keychain’s services', () => {
  const wrapped = wrapCommandWithSandboxMacOS({
    ...{ command: 'true', needsNetworkRestriction: true },
    ...{ readConfig: { denyOnly: [] }, writeConfig: { allowOnly: [], denyWithinAllow: [] } },
  });
  const services = (text: string) => text.match(/com\.apple\.[\w.]*(secur|keychain)[\w.]*/gi);
  expect(services(wrapped)).toHaveLength(2);
  expect(withoutKeychainService(wrapped)).toContain('(deny default');
  expect(services(withoutKeychainService(wrapped))).toBeNull();
});
