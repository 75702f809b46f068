import { existsSync } from 'node:fs';
import type { setUpMethods } from '../../shared/methods/set-up.ts';
import type { SignInStep } from '../../shared/sign-in.ts';
import type { Core } from '../core.ts';
import { SignInDesk } from '../logins/sign-ins.ts';
import { adoptUserPi, reviewUserPi } from '../user-pi/adoption.ts';
import { UserPi } from '../user-pi/user-pi.ts';
import type { Handlers } from './connection.ts';
import type { Desktop } from './desktop.ts';

export function setUpHandlers(core: Core, desktop: Desktop): Pick<Handlers, keyof typeof setUpMethods> {
  const signIns = new SignInDesk({ ...core, builtIn: core.installs.builtIn.id });
  const userPi = async (): Promise<UserPi> => new UserPi(await core.environment.read(), core.home.path);
  return {
    'signIns.list': ({ profile }, { cancelled }) => signIns.list(profile, cancelled),
    'signIns.start': (request, { update, cancelled }) => {
      const onStep = (step: SignInStep): void => {
        update(step);
        // With a code to copy first, the user opens the page when they are ready.
        if (step.url && !step.code && /^https?:/i.test(step.url)) desktop.openLink(step.url);
      };
      return signIns.start(request, onStep, cancelled);
    },
    'signIns.answer': ({ question, answer }) => signIns.answer(question, answer),
    'signIns.end': (request) => signIns.end(request),

    'userPi.find': async () => [(await userPi()).folder].find(existsSync),
    'userPi.review': async () => reviewUserPi(core, await userPi()),
    'userPi.adopt': async ({ name, digest }) => adoptUserPi(core, await userPi(), name, digest),
  };
}
