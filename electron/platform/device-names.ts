import { PierError } from '../../shared/problem.ts';

/** Windows takes a file of such a name for a device, whatever its ending. */
const DEVICE = /^(con|prn|aux|nul|(com|lpt)[\d¹²³])(?=\.|$)/i;

/** For a name that Pier chooses, and that will be a file's. */
export function unlikeDevice(name: string, platform: string = process.platform): string {
  return platform === 'win32' ? name.replace(DEVICE, '$&_') : name;
}

/** For a name that the user chooses. */
export function refuseDeviceName(name: string, field: string, platform: string = process.platform): void {
  if (unlikeDevice(name, platform) === name) return;
  const message = `Windows keeps the name “${name}” for a device.`;
  throw new PierError({ code: 'invalid', message, hint: 'Choose another name.', field });
}
