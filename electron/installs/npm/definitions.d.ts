/** The published types leave this module out. */
declare module '@npmcli/config/lib/definitions/index.js' {
  import type { Options } from '@npmcli/config';

  const npm: Pick<Options, 'definitions' | 'shorthands' | 'flatten'>;
  export default npm;
}
