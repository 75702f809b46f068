import { isFields } from '../../shared/fields.ts';
import { PierError, type Problem } from '../../shared/problem.ts';
import { asPlainWords } from '../../shared/voice.ts';
import { usualModelsAt, vendorAt } from '../../shared/voice-vendors.ts';
import type { Foundation } from '../core.ts';
import { storedAccess } from '../gateways/discovery/access.ts';
import { tryParseJson } from '../platform/json.ts';
import { readWhole } from '../platform/read-whole.ts';
import { redact } from '../secrets/redact.ts';
import { gatewayOwner } from '../secrets/secrets.ts';
import { describeUpstreamFault } from '../secrets/upstream.ts';

const MAX_ANSWER_MB = 16;
const JOBS = {
  speech: { path: 'audio/speech', field: 'speechGateway', patienceMs: 30_000 },
  dictation: { path: 'audio/transcriptions', field: 'dictationGateway', patienceMs: 120_000 },
} as const;

type Job = keyof typeof JOBS;
type Parts = Pick<Foundation, 'settings' | 'gateways' | 'secrets' | 'send'>;

function refusal(code: Problem['code'], message: string, hint: string, details?: string): PierError {
  return new PierError({ code, message, hint, details, place: { section: 'settings' } });
}

function hintFor(status: number, job: Job): string {
  if (status === 402 || status === 429) return 'Check your credit and limits there, or try again later.';
  if (status >= 500) return 'Try again later, or choose another gateway in Settings.';
  return `Check in Settings that it serves ${job}, and under which names.`;
}

async function readAnswer(id: string, body: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const answer = await readWhole(body, MAX_ANSWER_MB * 1024 * 1024);
  if (!answer) throw refusal('model', `The gateway “${id}” answered with over ${MAX_ANSWER_MB} MB.`, 'Check its URL.');
  return answer;
}

/** A gateway's OpenAI-compatible speech and transcription, called from here so that no key reaches a window. */
export class AudioEndpoints {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async synthesize(input: string, cancelled: AbortSignal): Promise<Uint8Array> {
    const { speechModel, speechVoice } = this.#parts.settings.read().value.voice;
    const { id, baseUrl } = this.#gatewayFor('speech');
    const usual = usualModelsAt(baseUrl);
    const request = Response.json({
      model: speechModel || usual.speechModel,
      voice: speechVoice || usual.speechVoice,
      input,
      response_format: vendorAt(baseUrl)?.speechFormat ?? 'mp3',
    });
    // A copy, since a small Buffer is a view of a pool that IPC would send whole.
    return new Uint8Array(await this.#post('speech', id, request, cancelled));
  }

  async transcribe(wav: Uint8Array<ArrayBuffer>, cancelled: AbortSignal): Promise<string> {
    const { settings } = this.#parts;
    const { id, baseUrl } = this.#gatewayFor('dictation');
    const model = settings.read().value.voice.dictationModel || usualModelsAt(baseUrl).dictationModel;
    const form = new FormData();
    form.set('model', model);
    form.set('file', new File([wav], 'dictation.wav', { type: 'audio/wav' }));
    const request = vendorAt(baseUrl)?.takesJson
      ? Response.json({ model, input_audio: { data: Buffer.from(wav).toString('base64'), format: 'wav' } })
      : new Response(form);

    const answer = tryParseJson(String(await this.#post('dictation', id, request, cancelled)));
    if (!isFields(answer) || typeof answer.text !== 'string')
      throw refusal('model', `The gateway “${id}” answered with no transcript.`, hintFor(404, 'dictation'));
    const words = asPlainWords(answer.text);
    if (words) return words;
    throw new PierError({ code: 'invalid', message: 'No words were made out.', hint: 'Try again, or type.' });
  }

  #gatewayFor(job: Job): { id: string; baseUrl: string } {
    const { settings, gateways } = this.#parts;
    const { voice } = settings.read().value;
    const id = voice[JOBS[job].field];
    if (!voice.isOn) throw refusal('conflict', 'Voice is off.', 'Switch it on in Settings.');
    if (!gateways.ids().includes(id))
      throw refusal('not_found', `No gateway is chosen for ${job}.`, 'Choose one under Voice in Settings.');
    return { id, baseUrl: gateways.provider(id).baseUrl };
  }

  /** `content` is a `Response` only because that encodes a body and names its type. */
  async #post(job: Job, id: string, content: Response, cancelled: AbortSignal): Promise<Buffer> {
    const { gateways, secrets, send } = this.#parts;
    const provider = gateways.provider(id);
    const access = await storedAccess(secrets, id, provider);
    const url = new URL(provider.baseUrl);
    url.pathname = url.pathname.replace(/\/*$/, `/${JOBS[job].path}`);
    const headers = {
      ...(access.key && { authorization: `Bearer ${access.key}` }),
      ...access.headers,
      'content-type': content.headers.get('content-type') ?? '',
    };
    const signal = AbortSignal.any([cancelled, AbortSignal.timeout(JOBS[job].patienceMs)]);
    try {
      const body = Buffer.from(await content.arrayBuffer());
      const response = await send({ url, method: 'POST', headers, body, signal });
      const answer = await readAnswer(id, response.body);
      if (response.status < 300) return answer;
      const message = `The gateway “${id}” answered ${response.status} when asked for ${job}.`;
      const details = redact(String(answer), access.secrets).slice(0, 300).trim();
      if (response.status === 401 || response.status === 403)
        throw new PierError({ code: 'key', message, hint: 'Check its key.', details, place: gatewayOwner(id).place });
      throw refusal('model', message, hintFor(response.status, job), details);
    } catch (error) {
      if (error instanceof PierError) throw error;
      throw new PierError(describeUpstreamFault(gatewayOwner(id), url.origin, signal.aborted ? 'TIMED_OUT' : error));
    }
  }
}
