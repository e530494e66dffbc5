import type { Workshop } from '../fixes/workshop.ts';
import { prepare } from '../prepare.ts';
import { complete } from '../verify/verification.ts';

export const scriptWorkshop: Workshop = {
  prepare: (scenario) =>
    prepare(scenario, () => {
      throw new Error('This helper runs scripts only.');
    }),
  finish: async (search) => complete(search),
};
