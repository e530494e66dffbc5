import { expect, test } from 'vitest';
import { run } from '../../engine/run.ts';
import { errorsOf, stdoutOf } from '../../engine/testing/run-script.ts';
import { CASES, CONFORMING_DRIVERS, WORKLOADS } from './testing/cases.ts';

const CORRECT_PROGRAMS = [
  ...CASES.filter(({ expected }) => expected.verdict === 'clean').map((each) => ({
    ...each,
    ...each.expected,
  })),
  ...WORKLOADS,
];

test.for(CORRECT_PROGRAMS)(
  '$name prints its output on every conforming driver',
  async ({ prepare, stdout }) => {
    const prepared = await prepare();
    for (const driver of CONFORMING_DRIVERS) {
      const result = run(prepared, {}, { ...prepared.scenario.settings, driver });
      expect({
        driver,
        exitCode: result.exitCode,
        stdout: stdoutOf(result),
        errors: errorsOf(result),
      }).toEqual({
        driver,
        exitCode: 0,
        stdout,
        errors: [],
      });
    }
  },
);
