import type { Finding } from '../../shared/doctor.ts';
import type { doctorMethods } from '../../shared/methods/doctor.ts';
import type { Core } from '../core.ts';
import { applyFix, Doctor } from '../doctor/doctor.ts';
import type { Handlers } from './connection.ts';

export function doctorHandlers(core: Core): Pick<Handlers, keyof typeof doctorMethods> {
  return {
    async 'doctor.run'({ model, profile, fix = false }, { update, cancelled }): Promise<Finding[]> {
      const doctor = new Doctor(core, cancelled, fix);
      const findings: Finding[] = [];
      for await (const finding of model
        ? doctor.model(model)
        : profile
          ? doctor.profile(profile)
          : doctor.everything()) {
        if (cancelled.aborted) break;
        findings.push(finding);
        update(finding);
      }
      return findings;
    },
    'doctor.fix': (fix) => applyFix(core, fix),
  };
}
