import { Info, LogIn } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { wayTo } from '../../shared/profile-parts.ts';
import type { SignInStep, SignIns } from '../../shared/sign-in.ts';
import { pier } from '../pier.ts';
import { Busy } from '../ui/busy.tsx';
import { Button } from '../ui/button.tsx';
import { BOX } from '../ui/choices.tsx';
import { Dialog, DialogBody } from '../ui/dialog.tsx';
import { FailureCard } from '../ui/failure-card.tsx';
import { Remark } from '../ui/remark.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { useAttempt } from '../ui/use-attempt.ts';
import { useJob } from '../ui/use-job.ts';
import { SignInFlow } from './sign-in-flow.tsx';

const KEEPERS: Record<SignIns['keeper'], string> = {
  pier: 'Your profiles share these sign-ins.',
  pi: 'These are your own pi’s sign-ins, so a change here is a change there.',
  profile: 'These sign-ins are this profile’s alone.',
};

interface Props {
  /** With none, it is about the sign-ins that profiles share. */
  profile?: string;
  /** Lists only this provider. */
  only?: string;
  onSignedIn?(provider: string): Promise<void>;
}

function SignInDialog({ profile, only, onSignedIn, onClose }: Props & { onClose(): void }): ReactNode {
  const list = useAnswer((signal) => pier.call('signIns.list', { profile }, { signal }));
  const attempt = useAttempt();
  const flow = useJob<SignInStep>();
  /** The provider that was tried last. */
  const [tried, setTried] = useState<{ provider: string; name: string }>();
  const problem = attempt.problem ?? list.problem;

  const signIn = async (provider: string, name: string): Promise<void> => {
    setTried({ provider, name });
    if (!(await flow.run((options) => pier.call('signIns.start', { profile, provider }, options).then(() => true))))
      return;
    if (!onSignedIn) return list.retry();
    await onSignedIn(provider);
    onClose();
  };
  const signOut = (provider: string): Promise<void> => {
    setTried(undefined);
    return pier.call('signIns.end', { profile, provider }).then(list.retry);
  };
  // The problem shows at the top of a long list, far from the provider's own button.
  const retry = attempt.problem && tried && (
    <Button onClick={() => attempt.run(() => signIn(tried.provider, tried.name))}>Try again</Button>
  );
  const offers = list.value?.offers.filter(({ id }) => !only || id === only) ?? [];

  return (
    <Dialog title={flow.isRunning ? `Sign in to ${tried?.name}` : 'Sign-ins'} onClose={onClose}>
      <DialogBody>
        {flow.isRunning && <SignInFlow steps={flow.updates} onCancel={flow.cancel} />}
        {!flow.isRunning && problem && <FailureCard problem={problem} action={retry} />}
        {!list.value && !problem && <Busy>Asking pi…</Busy>}
        {!flow.isRunning && list.value && (
          <>
            <p className="text-muted">
              {KEEPERS[list.value.keeper]} pi keeps the tokens in a file, which a command that you approve can read.
            </p>
            <ul className={`${BOX} empty:hidden`}>
              {offers.map(({ id, name, isSignedIn }) => (
                <li key={id} className="flex items-center gap-2 py-1.5 pr-1.5 pl-3">
                  <span className="mr-auto truncate">{name}</span>
                  {isSignedIn && (
                    <>
                      <span className="shrink-0 text-xs text-good">Signed in</span>
                      <Button
                        look="quiet"
                        aria-label={`Sign out of ${name}`}
                        onClick={() => attempt.run(() => signOut(id))}
                      >
                        Sign out
                      </Button>
                    </>
                  )}
                  <Button aria-label={`Sign in to ${name}`} onClick={() => attempt.run(() => signIn(id, name))}>
                    {isSignedIn ? 'Sign in again' : 'Sign in'}
                  </Button>
                </li>
              ))}
            </ul>
            {offers.length === 0 && (
              <p>
                Its credentials come from a cloud’s SDK or from an extension. An extension’s sign-in is on the profile’s
                page, under {wayTo('Sign-ins')}.
              </p>
            )}
            {list.value.notices.map((notice) => (
              <Remark key={notice} icon={<Info />}>
                {notice}
              </Remark>
            ))}
          </>
        )}
      </DialogBody>
    </Dialog>
  );
}

export function SignInButton({ disabled, ...props }: Props & { disabled?: boolean }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button disabled={disabled} onClick={() => setOpen(true)}>
        <LogIn className="text-muted" /> Sign in…
      </Button>
      {isOpen && <SignInDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}
