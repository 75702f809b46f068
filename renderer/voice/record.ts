import { messageOf, PierError } from '../../shared/problem.ts';
import { MAX_RECORDING_SECONDS } from '../../shared/voice.ts';
import { encodeWav } from './wav.ts';

/** Chromium has it in windows, and TypeScript knows it only in workers. Unlike a Blob, what it gives stays in memory. */
declare const MediaStreamTrackProcessor: new (init: {
  track: MediaStreamTrack;
  maxBufferSize: number;
}) => { readable: ReadableStream<AudioData> };

/** About −40 dB: above a quiet room, and below soft speech. */
const AUDIBLE = 0.01;
/** Less is a click or a breath, for which a recogniser would invent words. */
const MIN_AUDIBLE_SECONDS = 0.15;
const REPORT_EVERY_SECONDS = 0.06;
/** Frames of about 10 ms that may wait while the window is busy drawing. */
const BUFFERED_FRAMES = 1000;

export interface Progress {
  seconds: number;
  /** From 0 to 1. */
  level: number;
}

function microphoneProblem(error: unknown): PierError {
  const name = error instanceof DOMException ? error.name : '';
  if (name === 'NotFoundError')
    return new PierError({ code: 'not_found', message: 'There is no microphone.', hint: 'Connect one, or type.' });
  if (name === 'NotAllowedError') {
    const hint = 'Allow it in the system’s privacy settings, or type.';
    return new PierError({ code: 'forbidden', message: 'Pier was refused the microphone.', hint });
  }
  const hint = 'Close what else is using it, or type.';
  return new PierError({
    code: 'conflict',
    message: 'The microphone would not start.',
    hint,
    details: messageOf(error),
  });
}

function samplesOf(data: AudioData): Float32Array {
  const samples = new Float32Array(data.numberOfFrames);
  data.copyTo(samples, { planeIndex: 0, format: 'f32-planar' });
  data.close();
  return samples;
}

/** Records until `ended` or the longest recording. The microphone is open only within this call. */
export async function record(
  ended: AbortSignal,
  onProgress: (progress: Progress) => void,
): Promise<Uint8Array<ArrayBuffer>> {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: { channelCount: 1 } }).catch((error) => {
    throw microphoneProblem(error);
  });
  const [track] = stream.getAudioTracks() as [MediaStreamTrack];
  const frames: Float32Array[] = [];
  let [sampleRate, seconds, audibleSeconds, reportedAt] = [0, 0, 0, -1];
  ended.addEventListener('abort', () => track.stop());
  try {
    const { readable } = new MediaStreamTrackProcessor({ track, maxBufferSize: BUFFERED_FRAMES });
    // A track that is stopped or unplugged ends its stream.
    for await (const data of ended.aborted ? [] : readable) {
      sampleRate = data.sampleRate;
      const samples = samplesOf(data);
      const loudness = Math.sqrt(samples.reduce((sum, sample) => sum + sample ** 2, 0) / samples.length);
      frames.push(samples);
      seconds += samples.length / sampleRate;
      if (loudness > AUDIBLE) audibleSeconds += samples.length / sampleRate;
      if (seconds >= MAX_RECORDING_SECONDS) break;
      if (seconds - reportedAt < REPORT_EVERY_SECONDS) continue;
      reportedAt = seconds;
      onProgress({ seconds, level: Math.max(0, 1 + Math.log10(loudness) / 3) }); // The top 60 dB.
    }
  } finally {
    track.stop();
  }
  if (audibleSeconds >= MIN_AUDIBLE_SECONDS) return encodeWav(frames, sampleRate);
  const hint = 'Check that the microphone is not muted, and speak once the meter shows.';
  throw new PierError({ code: 'invalid', message: 'Nothing was heard, so nothing was sent.', hint });
}
