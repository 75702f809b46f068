import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { execa } from 'execa';

/** Writes a WAV file of the text, and returns its path. */
export async function speakInto(path: string, text: string) {
  await execa('espeak-ng', ['-w', path, text]);
  return path;
}

/** The loudness of each 20 ms of a 16-bit mono WAV. */
export function envelopeOf(wav: Buffer) {
  const step = Math.round(wav.readUInt32LE(24) / 50) * 2;
  const envelope: number[] = [];
  for (let start = 44; start + step <= wav.length; start += step) {
    let energy = 0;
    for (let at = start; at < start + step; at += 2) energy += (wav.readInt16LE(at) / 0x8000) ** 2;
    envelope.push(Math.sqrt(energy / (step / 2)));
  }
  return envelope;
}

/** The best correlation of a recording with a file that was playing in a loop, from 1 for the same down to 0. */
export function likeness(recording: Buffer, file: Buffer) {
  const centred = (values: number[]) => {
    const mean = values.reduce((sum, value) => sum + value) / values.length;
    const offsets = values.map((value) => value - mean);
    return offsets.map((value) => value / Math.hypot(...offsets));
  };
  const [heard, played] = [centred(envelopeOf(recording)), envelopeOf(file)];
  return Math.max(
    ...played.map((_, shift) =>
      centred(heard.map((_, index) => played[(index + shift) % played.length])).reduce(
        (sum, value, index) => sum + value * heard[index] || 0,
        0,
      ),
    ),
  );
}

/** OpenAI's two audio endpoints, with scripted answers, keeping what they were sent. */
export async function startSpeechServer() {
  const state = {
    audio: Buffer.alloc(0),
    transcript: '',
    failure: undefined as { status: number; body: string } | undefined,
    spoken: [] as string[],
    recordings: [] as { wav: Buffer; model: string }[],
    keys: new Set<string>(),
  };
  const server = createServer(async (request, response) => {
    const body = new Response(await buffer(request), { headers: { 'content-type': request.headers['content-type'] } });
    state.keys.add(request.headers.authorization);
    if (state.failure) return response.writeHead(state.failure.status).end(state.failure.body);
    if (request.url === '/v1/audio/speech') {
      state.spoken.push((await body.json()).input);
      return response.end(state.audio);
    }
    if (request.url !== '/v1/audio/transcriptions') return response.writeHead(404).end();
    const form = await body.formData();
    const wav = Buffer.from(await (form.get('file') as File).arrayBuffer());
    state.recordings.push({ wav, model: String(form.get('model')) });
    response.end(JSON.stringify({ text: state.transcript }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(state, { url: `http://127.0.0.1:${server.address().port}/v1`, close: () => server.close() });
}
