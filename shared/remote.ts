import { z } from 'zod';

const word = z.string().regex(/^[^\0\n]+$/, 'must be one line of text');

export const remoteSchema = z.strictObject({
  /** ssh puts it into a ProxyCommand unquoted, so it holds nothing that a shell or ssh itself would interpret. */
  host: z
    .string()
    .trim()
    .regex(/^\w[\w.@:+-]{0,254}$/, 'must be a name from your SSH configuration, or such as user@example.com'),
  port: z.int('must be a whole number').min(1, 'must be at least 1').max(65_535, 'must be at most 65,535').optional(),
  /** The path of Node on the host, where Pier does not find it. */
  node: word.optional(),
  /** In place of ssh, such as `docker exec -i box`. `sh` is added to it, and `host` is then only a name. */
  command: z.array(word).min(1, 'must name a program').optional(),
  keep_alive_seconds: z.number().min(0.5, 'must be at least 0.5').max(600, 'must be at most 600').optional(),
});

export type Remote = z.output<typeof remoteSchema>;

/** What a connection check found. */
export interface HostReport {
  system: string;
  node: string;
  /** The working folder's real path. */
  cwd: string;
  pi: string;
  hasPi: boolean;
}
