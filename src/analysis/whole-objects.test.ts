import { expect, test } from 'vitest';
import { ran } from '../runtime/api/testing/scripts.ts';

test.each([
  ['SUB-2', "launch(q, 'set', [part, 1], 4, list)"],
  ['MAP-5', 'clEnqueueMapBuffer(q, whole, CL_TRUE, CL_MAP_READ, 128, 16, list)'],
  ['SHARE-2', 'clEnqueueWriteBuffer(far, whole, CL_TRUE, 128, 16, data, list)'],
])('%s: two writes that overlap harmlessly do not hide each other from a third use', async (rule, use) => {
  const rulesBroken = async (list: string) => {
    const script = `
      const q = outOfOrder(), far = clCreateCommandQueue(context, devices[1], 0);
      const whole = ints(...new Int32Array(64)), data = new Int32Array(4);
      const part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, { origin: 128, size: 128 });
      const first = clEnqueueWriteBuffer(q, whole, CL_FALSE, 0, 16, data);
      const second = clEnqueueWriteBuffer(q, whole, CL_FALSE, 16, 16, data);
      const list = ${list};
      clFlush(q);
      ${use};
      clFinish(q);`;
    const { findings } = await ran(script, { device: 'two-gpus' });
    return findings.filter(({ severity }) => severity === 'error').map((finding) => finding.rule);
  };
  expect(await rulesBroken('[first]')).toEqual([rule]);
  expect(await rulesBroken('[second]')).toEqual([rule]);
  expect(await rulesBroken('[first, second]')).toEqual([]);
});
