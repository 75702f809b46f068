import { FuseV1Options, FuseVersion } from '@electron/fuses';
import { FusesPlugin } from '@electron-forge/plugin-fuses';
import type { ForgeConfig } from '@electron-forge/shared-types';
import { identity } from './build/identity.ts';
import { isShipped } from './build/shipped-files.ts';

const config: ForgeConfig = {
  packagerConfig: {
    name: identity.name,
    appBundleId: identity.id,
    executableName: identity.executable,
    protocols: [{ name: 'Pier link', schemes: ['pier'] }], // macOS takes the scheme from the package alone.
    usageDescription: { Microphone: 'Pier records while you dictate a prompt, and at no other time.' },
    asar: false, // pi and its tools are run from their files.
    prune: false,
    ignore: (path) => !isShipped(path),
    electronZipDir: process.env.PIER_ELECTRON_ZIP_DIR,
  },
  rebuildConfig: { onlyModules: [] }, // keytar is an N-API module, which needs no rebuild.
  plugins: [
    new FusesPlugin({
      version: FuseVersion.V1,
      [FuseV1Options.RunAsNode]: true, // pi runs on this executable.
      [FuseV1Options.EnableNodeOptionsEnvironmentVariable]: true, // Off, pi would lose NODE_EXTRA_CA_CERTS.
      [FuseV1Options.EnableNodeCliInspectArguments]: false,
      [FuseV1Options.GrantFileProtocolExtraPrivileges]: false,
    }),
  ],
};

export default config;
