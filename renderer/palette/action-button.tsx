import type { ComponentProps, ReactNode } from 'react';
import { Button } from '../ui/button.tsx';
import { useAction } from './actions.ts';

interface Props extends ComponentProps<typeof Button> {
  /** Its name in the palette, where the page around it cannot be seen. */
  action: string;
  onClick(): void;
}

export function ActionButton({ action, ...props }: Props): ReactNode {
  useAction(action, props.disabled ? undefined : props.onClick, props.chord);
  return <Button {...props} />;
}
