import { RECORDING_RATE } from '../../shared/voice.ts';

const HEADER_BYTES = 44;

async function resampled(frames: Float32Array[], sampleRate: number): Promise<Float32Array> {
  const length = frames.reduce((sum, frame) => sum + frame.length, 0);
  const buffer = new AudioBuffer({ length, sampleRate });
  const channel = buffer.getChannelData(0);
  let offset = 0;
  for (const frame of frames) {
    channel.set(frame, offset);
    offset += frame.length;
  }
  const context = new OfflineAudioContext(1, Math.ceil(buffer.duration * RECORDING_RATE), RECORDING_RATE);
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.start();
  return (await context.startRendering()).getChannelData(0);
}

/** 16-bit mono WAV, the one format that every transcription server reads. */
export async function encodeWav(frames: Float32Array[], sampleRate: number): Promise<Uint8Array<ArrayBuffer>> {
  const samples = await resampled(frames, sampleRate);
  const bytes = new Uint8Array(HEADER_BYTES + samples.length * 2);
  const view = new DataView(bytes.buffer);
  bytes.set(new TextEncoder().encode('RIFF....WAVEfmt ....................data'));
  view.setUint32(4, bytes.length - 8, true);
  view.setUint32(16, 16, true); // The size of the format's description.
  view.setUint16(20, 1, true); // PCM.
  view.setUint16(22, 1, true); // Channels.
  view.setUint32(24, RECORDING_RATE, true);
  view.setUint32(28, RECORDING_RATE * 2, true); // Bytes a second.
  view.setUint16(32, 2, true); // Bytes a sample.
  view.setUint16(34, 16, true); // Bits a sample.
  view.setUint32(40, samples.length * 2, true);
  for (const [index, sample] of samples.entries())
    view.setInt16(HEADER_BYTES + index * 2, Math.max(-1, Math.min(1, sample)) * 0x7fff, true);
  return bytes;
}
