import {
  CalendarClock,
  ChartColumn,
  type LucideIcon,
  MessagesSquare,
  Network,
  Package,
  PackageOpen,
  Settings,
  UserRound,
} from 'lucide-react';
import type { Place } from '../../shared/place.ts';

export const SECTION_ICONS: Record<Place['section'], LucideIcon> = {
  conversations: MessagesSquare,
  profiles: UserRound,
  gateways: Network,
  bundles: PackageOpen,
  installs: Package,
  schedules: CalendarClock,
  usage: ChartColumn,
  settings: Settings,
};
