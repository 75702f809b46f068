import type { ForgePackagerOptions } from '@electron-forge/shared-types';
import { importCertificate } from 'app-builder-lib/out/codeSign/codesign.js';
import { createKeychain } from 'app-builder-lib/out/codeSign/macCodeSign.js';
import { TmpDir } from 'builder-util';
import { root } from '../paths.ts';

type Signing = Pick<ForgePackagerOptions, 'osxSign' | 'osxNotarize' | 'windowsSign'>;

const { env } = process;

/** The packager would otherwise carry on, and make an unsigned app. */
const MUST_SUCCEED = { continueOnError: false };

function notarising(): Signing['osxNotarize'] {
  const { APPLE_ID: appleId, APPLE_APP_SPECIFIC_PASSWORD: appleIdPassword, APPLE_TEAM_ID: teamId } = env;
  const { APPLE_API_KEY: appleApiKey, APPLE_API_KEY_ID: appleApiKeyId, APPLE_API_ISSUER: appleApiIssuer } = env;
  if (appleApiKey && appleApiKeyId && appleApiIssuer) return { appleApiKey, appleApiKeyId, appleApiIssuer };
  return appleId && appleIdPassword && teamId ? { appleId, appleIdPassword, teamId } : undefined;
}

/** electron-builder signs an installer but not an app that Forge packaged, so Forge is given the same variables. */
export async function signing(): Promise<Signing> {
  const tmpDir = new TmpDir(); // It is removed at exit.
  const windowsCertificate = env.WIN_CSC_LINK || env.CSC_LINK;
  if (process.platform === 'win32' && windowsCertificate) {
    const certificateFile = await importCertificate(windowsCertificate, tmpDir, root);
    const certificatePassword = env.WIN_CSC_KEY_PASSWORD || env.CSC_KEY_PASSWORD;
    return { windowsSign: { ...MUST_SUCCEED, certificateFile, certificatePassword } };
  }
  if (process.platform !== 'darwin' || !(env.CSC_LINK || env.CSC_NAME)) return {};

  const certificate = { cscLink: env.CSC_LINK ?? '', cscKeyPassword: env.CSC_KEY_PASSWORD ?? '' };
  const imported = env.CSC_LINK ? await createKeychain({ ...certificate, tmpDir, currentDir: root }) : undefined;
  return {
    osxSign: { ...MUST_SUCCEED, identity: env.CSC_NAME || undefined, keychain: imported?.keychainFile ?? undefined },
    osxNotarize: notarising(),
  };
}
