import { prepareScript, type ScriptOptions } from '../../testing/run-script.ts';
import { complete } from '../verification.ts';
import { verify, type VerifyOptions } from '../verify.ts';

export async function checkScript(script: string, options?: ScriptOptions, verifyOptions?: VerifyOptions) {
  const { program, scenario, findings } = await prepareScript(script, options);
  if (!program) throw new Error(findings[0].message);
  const verification = complete(verify(program, scenario.settings, { witnesses: false, ...verifyOptions }));
  return {
    ...verification,
    errors: verification.findings.filter(({ severity }) => severity === 'error'),
    outputs: verification.behaviours.map(({ stdout }) => stdout.trim()).sort(),
  };
}
