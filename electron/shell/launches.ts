import { app } from 'electron';
import { isPierLink } from '../../shared/import-offer.ts';
import { BACKGROUND_FLAG } from '../platform/electron-flags.ts';

/** What Pier was started for. A second Pier tells the first this, and exits. */
interface Launch {
  inBackground: boolean;
  /** A `pier://` link. */
  link?: string;
}

/** This launch of Pier, and every later one. Those that come before there are windows wait for them. */
export class Launches {
  /** Windows and Linux start the program with the link as an argument. */
  readonly own: Launch = {
    inBackground: process.argv.includes(BACKGROUND_FLAG),
    link: process.argv.findLast(isPierLink),
  };
  readonly #waiting = [this.own];
  #handle = (launch: Launch): void => {
    this.#waiting.push(launch);
  };

  /** Must run before Electron is ready, which is when macOS sends the link that started Pier. */
  constructor() {
    app.on('open-url', (event, link) => {
      event.preventDefault();
      this.#handle({ inBackground: false, link });
    });
    app.on('second-instance', (_event, _argv, _cwd, launch) => this.#handle(launch as Launch));
  }

  follow(handle: (launch: Launch) => void): void {
    this.#handle = handle;
    for (const launch of this.#waiting.splice(0)) handle(launch);
  }
}
