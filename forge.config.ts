import { join } from 'node:path';
import { FuseV1Options, FuseVersion } from '@electron/fuses';
import { FusesPlugin } from '@electron-forge/plugin-fuses';
import type { ForgeConfig } from '@electron-forge/shared-types';
import { copyLibraries, EXECUTABLE } from './build/package/libraries.ts';
import { writeLicences } from './build/package/licences.ts';
import { signing } from './build/package/signing.ts';
import { identity } from './shared/identity.ts';
import { LINK_SCHEME } from './shared/import-offer.ts';

// build/package/app.ts prepares these folders.
const { PIER_OUT: out = 'out', PIER_ELECTRON_ZIP_DIR: electronZipDir } = process.env;

export default async (): Promise<ForgeConfig> => ({
  outDir: out,
  packagerConfig: {
    name: identity.name,
    appBundleId: identity.id,
    appCategoryType: 'public.app-category.developer-tools',
    executableName: EXECUTABLE,
    icon: join(out, 'icons', 'app'),
    protocols: [{ name: `${identity.name} link`, schemes: [LINK_SCHEME] }], // macOS takes it from the package alone.
    usageDescription: { Microphone: 'Pier records while you dictate a prompt, and at no other time.' },
    extendInfo: { LSUIElement: true }, // Or each pi, which runs on this executable, could get an icon in the Dock.
    asar: false, // pi and its tools are run from their files.
    prune: false,
    ignore: (path) => !/^($|\/(package\.json$|LICENSE$|dist($|\/)))/.test(path),
    electronZipDir,
    ...(await signing()),
  },
  rebuildConfig: { onlyModules: [] }, // keytar is an N-API module, which needs no rebuild.
  hooks: {
    async packageAfterCopy(_config, app): Promise<void> {
      copyLibraries(join(app, 'dist'), 'this platform');
      writeLicences(join(app, 'dist'));
    },
  },
  plugins: [
    new FusesPlugin({
      version: FuseVersion.V1,
      [FuseV1Options.RunAsNode]: true, // pi runs on this executable.
      [FuseV1Options.EnableNodeOptionsEnvironmentVariable]: true, // Off, pi would lose NODE_EXTRA_CA_CERTS.
      [FuseV1Options.EnableNodeCliInspectArguments]: false,
      [FuseV1Options.GrantFileProtocolExtraPrivileges]: false,
      [FuseV1Options.EnableCookieEncryption]: false, // No session keeps cookies, and its key would cost a keychain prompt.
      [FuseV1Options.EnableEmbeddedAsarIntegrityValidation]: false, // These two need an asar.
      [FuseV1Options.OnlyLoadAppFromAsar]: false,
    }),
  ],
});
