import { headline } from '../../shared/text.ts';
import { withoutHidden } from '../../shared/tool-text.ts';

/** In a label, `&` marks the next letter as a shortcut. */
export function menuLabel(text: string, length = 48): string {
  return withoutHidden(headline(text, length)).replaceAll('\t', ' ').replaceAll('&', '&&');
}
