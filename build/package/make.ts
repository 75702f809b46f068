import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { CliOptions } from 'electron-builder';
import { execa } from 'execa';
import type { ElectronRuntime } from '../../electron/platform/electron-runtime.ts';
import manifest from '../../package.json' with { type: 'json' };
import { identity } from '../../shared/identity.ts';
import { LINK_SCHEME } from '../../shared/import-offer.ts';
import { root } from '../paths.ts';
import { outputOf } from '../run.ts';
import { type Packaged, packageApp } from './app.ts';
import { makeDeb } from './deb.ts';
import { EXECUTABLE, PLATFORM } from './libraries.ts';

type Maker = (app: Packaged, file: string) => Promise<void>;

async function wrap({ icons }: Packaged, file: string, options: CliOptions): Promise<void> {
  const { build } = await import('electron-builder');
  await build({
    ...options,
    projectDir: root,
    publish: 'never',
    config: {
      appId: identity.id,
      executableName: EXECUTABLE,
      artifactName: basename(file),
      directories: { output: dirname(file) },
      publish: null,
      linux: {
        icon: icons,
        category: 'Development',
        syncDesktopName: true,
        executableArgs: ['--'], // In place of `--no-sandbox`.
        mimeTypes: [`x-scheme-handler/${LINK_SCHEME}`],
      },
      mac: { icon: join(icons, 'app.icns') },
      win: { icon: join(icons, 'app.ico') },
    },
  });
}

const makeArchive: Maker = async ({ folder }, file) => {
  await execa('tar', ['--owner=0', '--group=0', '-czf', file, '-C', dirname(folder), basename(folder)]);
};

const makeAppImage: Maker = async (app, file) => {
  const start = join(app.folder, 'AppRun');
  cpSync(join(import.meta.dirname, 'linux', 'AppRun'), start);
  await wrap(app, file, { prepackaged: app.folder, linux: ['AppImage'] }).finally(() => rmSync(start));
};

/** By the ending of the file that each makes. */
function makersFor({ isStandIn }: ElectronRuntime): Record<string, Maker> {
  if (process.platform === 'win32')
    return { exe: (app, file) => wrap(app, file, { prepackaged: app.folder, win: ['nsis'] }) };
  if (process.platform === 'darwin')
    return {
      dmg: (app, file) => wrap(app, file, { prepackaged: join(app.folder, `${identity.name}.app`), mac: ['dmg'] }),
    };

  const hasDpkg = outputOf('dpkg-deb', ['--version']) !== '';
  if (!hasDpkg) console.error('There will be no deb, since dpkg-deb is not installed.');
  if (isStandIn) console.error('There will be no AppImage, since its tools are downloaded from where Electron is.');
  return { ...(hasDpkg && { deb: makeDeb }), 'tar.gz': makeArchive, ...(!isStandIn && { AppImage: makeAppImage }) };
}

/** Makes this platform's installers, or those with the endings given, and returns their paths. */
export async function make(electron: ElectronRuntime, out: string, endings: string[]): Promise<string[]> {
  const makers = makersFor(electron);
  const unknown = endings.find((ending) => !Object.hasOwn(makers, ending));
  if (unknown) throw new Error(`“${unknown}” cannot be made here. These can: ${Object.keys(makers).join(', ')}.`);

  const installers = join(out, 'installers');
  rmSync(installers, { recursive: true, force: true });
  mkdirSync(installers, { recursive: true });
  const app = await packageApp(electron, out);
  const name = `${identity.command}-${manifest.version}-${PLATFORM}${app.isTestBuild ? '-test-build' : ''}`;
  const files: string[] = [];
  for (const [ending, maker] of Object.entries(makers)) {
    if (endings.length > 0 && !endings.includes(ending)) continue;
    const file = join(installers, `${name}.${ending}`);
    await maker(app, file);
    files.push(file);
  }
  return files;
}
