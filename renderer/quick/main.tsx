import { mount } from '../ui/mount.tsx';
import { QuickWindow } from './quick-window.tsx';

mount(<QuickWindow />);
