import { LoaderCircle, Mic, VolumeX } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { PierError } from '../../shared/problem.ts';
import { isBlank, textPrompt } from '../../shared/prompt.ts';
import { MAX_RECORDING_SECONDS, type VoiceSettings, withDictation } from '../../shared/voice.ts';
import { draftOf, editDraft } from '../conversation/drafts.ts';
import { useAction } from '../palette/actions.ts';
import { pier } from '../pier.ts';
import type { Sender } from '../prompt/send-draft.ts';
import { Button } from '../ui/button.tsx';
import { chordLabel } from '../ui/kbd.tsx';
import { SHORTCUTS, useShortcut } from '../ui/shortcuts.ts';
import type { Progress } from './record.ts';
import { type Recording, useDictation } from './use-dictation.ts';
import { useHold } from './use-hold.ts';
import { useSpeech } from './use-speech.ts';

interface Props {
  sender: Sender;
  voice: VoiceSettings;
}

const hush = (): void => void pier.call('voice.hush', {});
const clock = (seconds: number): string =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, '0')}`;

/** During a turn the words steer it, and what is typed stays. Words that cannot be sent go into the box. */
async function deliver(words: string, { sender: { box, surface, send }, voice }: Props): Promise<void> {
  const keep = (): void => editDraft(box, (typed) => withDictation(typed, words));
  const steers = Boolean(surface.conversation?.transcript.running);
  const sends = steers || (voice.sendsAtOnce && isBlank(draftOf(box)));
  if (!sends || document.hidden) return keep();
  await send(textPrompt(words), steers).catch((error) => {
    keep();
    throw error;
  });
}

function Meter({ level, seconds }: Progress): ReactNode {
  return (
    <span className="flex items-center gap-2 px-1 whitespace-nowrap text-muted tabular-nums">
      <meter aria-label="Microphone level" className="sr-only" value={level} />
      <span className="h-1.5 w-14 narrow:w-6 overflow-hidden rounded-full bg-muted/25">
        <span
          className="block h-full origin-left bg-accent transition-transform duration-75"
          style={{ transform: `scaleX(${level})` }}
        />
      </span>
      {clock(seconds)} / {clock(MAX_RECORDING_SECONDS)}
    </span>
  );
}

export function VoiceControls(props: Props): ReactNode {
  const { sender, voice } = props;
  const { attempt, surface } = sender;
  // The turn may begin or end while the user talks.
  const latest = useRef(props);
  useEffect(() => {
    latest.current = props;
  });

  const { stage, unheard, start, finish, cancel } = useDictation();
  const isOpen = stage.name === 'opening' || stage.name === 'recording';
  const isSpeaking = useSpeech({
    voice,
    conversation: surface.conversation,
    isMuted: isOpen,
    onFailure: (error) => attempt.runAlongside(() => Promise.reject(error)),
  });

  const dictate = async (recording?: Recording): Promise<void> => {
    hush();
    if (!voice.dictationGateway) {
      const [message, hint] = ['No gateway is chosen for dictation.', 'Choose one under Voice in Settings, or type.'];
      throw new PierError({ code: 'not_found', message, hint, place: { section: 'settings' } });
    }
    attempt.clear();
    const words = await start(recording);
    if (words) await deliver(words, latest.current);
  };
  const toggle = (): void => (isOpen ? finish() : attempt.runAlongside(dictate));
  const retry = unheard && ((): void => attempt.runAlongside(() => dictate(unheard)));
  const markPress = useHold(finish);
  const press = (): void => {
    markPress();
    toggle();
  };

  const label = isOpen ? 'Finish dictating' : 'Dictate';
  useShortcut(SHORTCUTS.talk, press);
  // While a turn runs, the same key stops the turn, and with it the speech.
  useShortcut(SHORTCUTS.stop, isSpeaking && !surface.conversation?.transcript.running ? hush : undefined);
  useAction(label, toggle, SHORTCUTS.talk);
  useAction('Transcribe again', retry);
  useAction('Stop speaking', isSpeaking ? hush : undefined);

  return (
    <div data-dictating={stage.name !== 'idle' || retry ? '' : undefined} className="flex items-center">
      {isSpeaking && (
        <Button look="quiet" aria-label="Stop speaking" title="Stop speaking" onClick={hush}>
          <VolumeX />
        </Button>
      )}
      {retry && (
        <Button look="quiet" onClick={retry}>
          Transcribe again
        </Button>
      )}
      {stage.name === 'recording' && <Meter {...stage} />}
      <span role="status" className={stage.name === 'transcribing' ? 'px-1 text-muted' : 'sr-only'}>
        {{ idle: '', opening: '', recording: 'Recording', transcribing: 'Transcribing…' }[stage.name]}
      </span>
      {stage.name !== 'idle' && (
        <Button look="quiet" chord={SHORTCUTS.back} onClick={cancel}>
          Cancel
        </Button>
      )}
      <Button
        look="quiet"
        aria-label={label}
        title={`${label}: hold or tap ${chordLabel(SHORTCUTS.talk)}`}
        onMouseDown={(event) => {
          event.preventDefault(); // The cursor stays in the prompt box.
          if (event.button === 0) press();
        }}
        onClick={({ detail: clicks }) => clicks === 0 && toggle()}
      >
        {stage.name === 'transcribing' ? (
          <LoaderCircle className="motion-safe:animate-spin" />
        ) : (
          <Mic className={isOpen ? 'text-bad' : ''} />
        )}
      </Button>
    </div>
  );
}
