import { expect, test } from 'vitest';
import { printedBy, runScript, type ScriptOptions } from '../../../engine/testing/run-script.ts';
import { CONFORMING_DRIVERS } from '../../../scenario/scenario.ts';

export const KERNELS = `
kernel void set(global int *out, int value) { out[get_global_id(0)] = value; }
kernel void add(global int *out, int value) { out[get_global_id(0)] += value; }
kernel void slow(global int *out) { int x = 0; for (int i = 0; i < 40000; i++) x = x * 3 + i; out[0] = x | 1; }
`;

/** On one line, so that a script's lines keep their numbers. */
const PRELUDE = `
  const log = (...values) => console.log(values.map((v) => (typeof v === 'object' ? [...v].join() : v)).join(' '));
  const attempt = (call) => { try { call(); return 'CL_SUCCESS'; } catch (e) { if (!(e instanceof ClError)) throw e; return e.name; } };
  const status = (e) => clGetEventInfo(e, CL_EVENT_COMMAND_EXECUTION_STATUS);
  const time = (e, name) => clGetEventProfilingInfo(e, name);
  const inOrder = () => clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE);
  const outOfOrder = () => clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const ints = (...values) => clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.length * 4, new Int32Array(values));
  const read = (q, mem, list) => { const out = new Int32Array(clGetMemObjectInfo(mem, CL_MEM_SIZE) / 4); clEnqueueReadBuffer(q, mem, CL_TRUE, 0, out.byteLength, out, list); return out; };
  const fill = (q, mem, value, list) => clEnqueueFillBuffer(q, mem, new Int32Array([value]), 0, clGetMemObjectInfo(mem, CL_MEM_SIZE), list);
  const launch = (q, name, args, size = 1, list) => { const k = kernel(name); args.forEach((arg, i) => clSetKernelArg(k, i, arg)); return clEnqueueNDRangeKernel(q, k, null, [size], null, list); };
`.replaceAll('\n', '');

// In a block, so that a script may use the prelude's names for its own.
const withPrelude = (script: string) => `${PRELUDE} {${script}\n}`;

export const printed = (script: string, options?: ScriptOptions) =>
  printedBy(withPrelude(script), { kernels: KERNELS, ...options });
export const ran = (script: string, options?: ScriptOptions) =>
  runScript(withPrelude(script), { kernels: KERNELS, ...options });

/** A guarantee: the script prints these lines, and is not at fault, on every conforming driver. */
export function promises(name: string, script: string, lines: string[], options?: ScriptOptions) {
  test(name, async () => {
    for (const driver of CONFORMING_DRIVERS) {
      const result = await ran(script, { driver, ...options });
      const text = result.output.map(({ text }) => text).join('');
      const expected = lines.some((line) => line.includes('CL_')) ? ['api-error'] : [];
      const errors = result.findings.filter(
        ({ severity, kind }) => severity === 'error' && !expected.includes(kind),
      );
      expect({
        driver,
        outcome: result.outcome,
        reason: result.reason?.message,
        errors: errors.map(({ message }) => message),
        lines: text.split('\n').slice(0, -1),
      }).toEqual({ driver, outcome: 'exited', errors: [], lines });
    }
  });
}

/** Makes each call after `setUp`, and expects the error that it is listed under. */
export function refuses(
  name: string,
  setUp: string,
  calls: Record<string, string[]>,
  options?: ScriptOptions,
) {
  test(name, async () => {
    const cases = Object.entries(calls).flatMap(([error, list]) => list.map((call) => ({ call, error })));
    const lines = await printed(
      [setUp, ...cases.map(({ call }) => `log(attempt(() => ${call}));`)].join('\n'),
      options,
    );
    expect(cases.map(({ call }, index) => `${call}: ${lines[index]}`)).toEqual(
      cases.map(({ call, error }) => `${call}: ${error}`),
    );
  });
}

/** Each finding of a kind, as its rule, lines and message. */
export async function findings(kind: string, script: string, options?: ScriptOptions) {
  const result = await ran(script, options);
  return result.findings
    .filter((finding) => finding.kind === kind)
    .map(
      ({ severity, rule = '-', locations, message }) =>
        `${severity} ${rule} ${locations.map(({ line }) => line).join(',')}: ${message}`,
    );
}
