import {
  CalendarClock,
  ChartColumn,
  type LucideIcon,
  MessagesSquare,
  Network,
  PackageOpen,
  Pi,
  Settings,
  UserRound,
} from 'lucide-react';
import type { Place } from '../../shared/place.ts';

export const SECTION_ICONS: Record<Place['section'], LucideIcon> = {
  conversations: MessagesSquare,
  profiles: UserRound,
  gateways: Network,
  bundles: PackageOpen,
  installs: Pi,
  schedules: CalendarClock,
  usage: ChartColumn,
  settings: Settings,
};
