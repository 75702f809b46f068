import { stripVTControlCharacters as plain } from 'node:util';
import type { RpcExtensionUIRequest } from '@earendil-works/pi-coding-agent';
import type { PierEvent } from '../../shared/events.ts';
import type { Display, Question } from '../../shared/extension-ui.ts';
import { textPrompt } from '../../shared/prompt.ts';
import { BRIDGE_KEY, TERMINAL_KEY } from '../companion/protocol.ts';

const MAX_SHOWN_LENGTH = 10_000;

/** Extensions colour their text for a terminal. */
function shown(text: unknown): string {
  return plain(String(text ?? '').slice(0, MAX_SHOWN_LENGTH));
}

/** The dialog that a request opens, if it waits for an answer. */
export function questionIn(request: RpcExtensionUIRequest): Question | undefined {
  const common = {
    id: request.id,
    title: shown('title' in request && request.title),
    until: 'timeout' in request && request.timeout ? Date.now() + request.timeout : undefined,
  };
  switch (request.method) {
    case 'select':
      return { ...common, kind: 'select', options: [request.options ?? []].flat().map(String) };
    case 'confirm':
      return { ...common, kind: 'confirm', message: shown(request.message) };
    case 'input':
      return { ...common, kind: 'input', placeholder: shown(request.placeholder) };
    case 'editor':
      return { ...common, kind: 'editor', prefill: String(request.prefill ?? '') };
    default:
      return undefined;
  }
}

function display(place: Display['place'], key: string, text: unknown): PierEvent[] {
  return [{ type: 'display', display: { place, key, text: shown(text) } }];
}

/** The requests that need no answer. */
export function translateUiRequest(request: RpcExtensionUIRequest): PierEvent[] {
  switch (request.method) {
    case 'notify': {
      const level = request.notifyType === 'info' ? undefined : request.notifyType;
      return [{ type: 'notice', text: shown(request.message), level }];
    }
    case 'setStatus':
      if (request.statusKey === TERMINAL_KEY)
        return [{ type: 'notice', text: shown(request.statusText), level: 'needs-terminal' }];
      if (request.statusKey === BRIDGE_KEY)
        return [{ type: 'notice', text: shown(request.statusText), level: 'needs-reconnect' }];
      return display('status', `status ${request.statusKey}`, request.statusText);
    case 'setWidget': {
      const place = request.widgetPlacement === 'belowEditor' ? 'below' : 'above';
      return display(place, `widget ${request.widgetKey}`, request.widgetLines?.join('\n'));
    }
    case 'setTitle':
      return display('title', 'title', request.title);
    case 'set_editor_text':
      return request.text ? [{ type: 'suggested', prompt: textPrompt(String(request.text)) }] : [];
    default:
      return [];
  }
}
