import { hash } from 'node:crypto';
import type { ReferenceView } from '../../shared/gateway.ts';
import { PierError, type Problem } from '../../shared/problem.ts';
import type { Reference } from '../secrets/agreed-references.ts';
import { gatewayOwner } from '../secrets/secrets.ts';
import { allSlots, type Slot } from '../secrets/slots.ts';
import type { GatewayParts } from './gateway-parts.ts';
import type { Gateway } from './gateway-store.ts';

type ReferenceSlot = Slot & { value: Reference };

function fingerprintOf({ value, origin }: ReferenceSlot): string {
  return hash('sha256', `${origin} ${value.text}`);
}

/** Each once, however many models share it. */
function referencesOf(gateway: Gateway | undefined): ReferenceSlot[] {
  const slots = gateway?.provider ? allSlots(gateway.provider) : [];
  const references = slots.filter((slot): slot is ReferenceSlot => ['variables', 'command'].includes(slot.value.kind));
  return [...new Map(references.toReversed().map((slot) => [fingerprintOf(slot), slot])).values()].toReversed();
}

export function problemWith(id: string, { header }: Slot, fault: string, hint: string): Problem {
  const { label, place } = gatewayOwner(id);
  return {
    code: 'key',
    message: `${header ? `The header ${header.name}` : 'The key'} of ${label} ${fault}.`,
    hint,
    place,
  };
}

/** The variables and commands that a gateway's secrets come from. Nothing here runs a command. */
export class GatewayReferences {
  readonly #parts: GatewayParts;

  constructor(parts: GatewayParts) {
    this.#parts = parts;
  }

  /** These never quote the command, so the CLI may see them. */
  unagreed(gateway: Gateway): Problem[] {
    const hint = 'Look at it under Gateways, and allow it there.';
    return referencesOf(gateway)
      .filter((slot) => this.#awaitsAgreement(gateway.id, slot))
      .map((slot) => ({
        ...problemWith(gateway.id, slot, `awaits your approval for ${slot.origin}`, hint),
        code: 'forbidden',
      }));
  }

  async list(id: string): Promise<ReferenceView[]> {
    const slots = referencesOf(this.#parts.gateways.find(id));
    const environment = slots.length ? await this.#parts.environment.read() : {};
    return slots.map((slot) => {
      const { value, header, origin } = slot;
      const variables = value.kind === 'variables' ? value.names : [];
      const unset = variables.find((name) => !environment[name]?.trim());
      const hint = 'Export it in your shell’s start-up file, or enter the value itself.';
      return {
        header: header?.name,
        origin,
        variables,
        command: value.kind === 'command' ? value.command : undefined,
        fingerprint: this.#awaitsAgreement(id, slot) ? fingerprintOf(slot) : undefined,
        problem:
          unset === undefined
            ? undefined
            : problemWith(id, slot, `comes from the variable ${unset}, which is not set`, hint),
      };
    });
  }

  async allow(id: string, fingerprint: string): Promise<void> {
    const { gateways, secrets } = this.#parts;
    const slot = referencesOf(gateways.find(id)).find((candidate) => fingerprintOf(candidate) === fingerprint);
    if (slot) await secrets.agree(slot.value, gatewayOwner(id), slot.origin);
    gateways.changed.emit();
    if (slot) return;
    throw new PierError({
      code: 'conflict',
      message: 'The gateway’s file changed after this was shown, so nothing was allowed.',
      hint: 'Look at it again.',
    });
  }

  #awaitsAgreement(id: string, { value, origin }: Slot): boolean {
    return this.#parts.secrets.awaitsAgreement(value, gatewayOwner(id), origin);
  }
}
