import { headline } from '../../shared/conversation.ts';

/** In a label, `&` marks the next letter as a shortcut. */
export function menuLabel(text: string, length = 48): string {
  return headline(text, length).replaceAll('&', '&&');
}
