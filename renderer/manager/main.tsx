import { mount } from '../ui/mount.tsx';
import { Manager } from './manager.tsx';

mount(<Manager />);
