import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadExample } from '../../course/examples.ts';
import { nativeScenario, prepareNative } from '../../hosts/native/testing/run-native.ts';
import { digestOf } from '../../trace/digest.ts';
import { Contents } from '../../trace/playback/contents.ts';
import { NEVER } from '../../trace/table.ts';
import { commandGraphs, GRAPH_KERNELS, scriptOf } from '../testing/command-graphs.ts';
import { prepareScript, stdoutOf, type ScriptOptions } from '../testing/run-script.ts';
import { recorded } from './testing/recorded.ts';

const KERNELS = `kernel void number(global int *p) {
    size_t i = get_global_id(0);
    if (i % 2) p[i] = 10 + i;
    else p[i] = 0;
  }
  kernel void bump(global int *p) { p[get_global_id(0)]++; }
  kernel void clash(global int *p) { p[2] = get_global_id(0); }
  kernel void count(global int *p) { atomic_inc(p); }
  kernel void paint(write_only image2d_t image) { write_imageui(image, (int2)(get_global_id(0), 1), (uint4)(1, 2, 3, 4)); }`;
const SET_UP =
  'const a = clCreateCommandQueue(context, device, 0), b = clCreateCommandQueue(context, device, 0), data = new Int32Array(6);' +
  'function launch(name, memory, items, group = 1) { const k = kernel(name); clSetKernelArg(k, 0, memory); return clEnqueueNDRangeKernel(a, k, null, [items], [group]); }';
const LAUNCH = 'host.ts:1#0';

const record = async (script: string, options?: ScriptOptions) =>
  recorded(await prepareScript(SET_UP + script, { kernels: KERNELS, ...options }));

async function example(id: string, variant?: string) {
  const { scenario } = await loadExample(id, variant);
  const run = recorded(await prepareNative(scenario));
  expect(run.log.digest).toBe(digestOf(run.result));
  return run;
}

test('a buffer fills a work-group at a time, and each element knows its writer, even of an unchanged value', async () => {
  const { at } = await record(`
    const buf = clCreateBuffer(context, 0, 24);
    launch('number', buf, 4, 2);
    clEnqueueReadBuffer(a, buf, CL_TRUE, 0, 24, data);
    data[0] = 99;`);
  expect(at('buf', 'start').marked('absent')).toHaveLength(6);
  expect(at('buf', 'call call/host.ts:2#0').marked('undefined')).toHaveLength(6);
  expect(at('buf', `group:0 ${LAUNCH}`).marked('undefined')).toEqual([2, 3, 4, 5]);
  const [device, host] = [at('buf'), at('data')];
  expect(device.ints.slice(0, 4)).toEqual([0, 11, 0, 13]);
  expect([0, 1, 2, 3].map(device.writerOf)).toEqual([
    'number group 0 line 4',
    'number group 0 line 3',
    'number group 1 line 4',
    'number group 1 line 3',
  ]);
  expect([host.ints[0], host.writerOf(0), host.writerOf(1)]).toEqual([99, 'host', 'read buf']);
  expect([host.marked('undefined'), host.marked('stale')]).toEqual([[4, 5], []]);
});

test('a host copy is stale from the kernel until the next read, and an upload’s source may change freely', async () => {
  const { at } = await record(`
    const buf = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 24, data);
    data[5] = 1;
    launch('bump', buf, 2);
    clFinish(a);
    clEnqueueReadBuffer(a, buf, CL_TRUE, 0, 24, data);`);
  const finished = 'returned call/host.ts:5#0';
  expect(at('data', finished).marked('stale')).toEqual([0, 1]);
  expect(at('buf', finished).marked('stale')).toEqual([]);
  expect(at('buf', finished).marked('unwritten')).toEqual([2, 3, 4, 5]);
  expect(at('data').marked('stale')).toEqual([]);
});

test('what the host stores in a mapping is stale on the device until the unmap', async () => {
  const { at } = await record(`
    const buf = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 24, data);
    const mapping = clEnqueueMapBuffer(a, buf, CL_TRUE, CL_MAP_WRITE, 8, 8);
    new Int32Array(mapping)[1] = 5;
    clEnqueueUnmapMemObject(a, buf, mapping);
    clFinish(a);`);
  expect(at('buf', 'queued host.ts:5#0').marked('stale')).toEqual([3]);
  expect([at('buf').ints[3], at('buf').writerOf(3), at('buf').marked('stale')]).toEqual([5, 'unmap buf', []]);
});

test('races mark the bytes that both sides touch: between commands, with the host and within a launch', async () => {
  const { at } = await record(`
    const buf = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 24, data), other = clCreateBuffer(context, 0, 24);
    launch('bump', buf, 4); launch('clash', other, 2); clFlush(a);
    clEnqueueReadBuffer(b, buf, CL_FALSE, 8, 16, data);
    console.log(data[1]);
    clFinish(a); clFinish(b);`);
  expect(['buf', 'other', 'data'].map((name) => at(name).marked('racing'))).toEqual([[2, 3], [2], [1]]);
});

test('atomics, sub-buffers and images are logged', async () => {
  const { at } = await record(`
    const whole = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 512, new Int32Array(128));
    const part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, { origin: 256, size: 8 });
    const image = clCreateImage2D(context, 0, { image_channel_order: CL_RGBA, image_channel_data_type: CL_UNSIGNED_INT8 }, 3, 2, 0);
    launch('count', part, 6); launch('paint', image, 2); clFinish(a);`);
  expect([at('whole', `group:1 ${LAUNCH}`).ints[64], at('whole').ints[64]]).toEqual([2, 6]);
  expect(at('whole').writerOf(64)).toBe('count group 5 line 8');
  expect(at('image').format).toEqual({ scalar: 'uchar', lanes: 4, channels: 'rgba', width: 3, height: 2 });
  expect([at('image').ints[4], at('image').marked('undefined')]).toEqual([0x04030201, [0, 1, 2, 5]]);
});

test('a log over its budget holds the time that was asked for', async () => {
  const script = `
    const buf = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 24, data);
    for (let i = 0; i < 100; i++) launch('bump', buf, 1);
    clFinish(a);`;
  const prepared = await prepareScript(SET_UP + script, { kernels: KERNELS });
  const { completed } = recorded(prepared).result.trace.commands;
  for (const launch of [0, 50, 99]) {
    const { log, at } = recorded(prepared, { around: completed[launch], budget: 1000 });
    expect(log.writes.length).toBeLessThan(20);
    expect([log.from <= completed[launch], completed[launch] < log.until]).toEqual([true, true]);
    expect([log.from === 0, log.until === NEVER]).toEqual([launch === 0, launch === 99]);
    expect(at('buf', `completed host.ts:1#${launch}`).ints[0]).toBe(launch + 1);
  }
});

test('scrubbing back through checkpoints gives what playing forward gave', async () => {
  const { log } = await record(`
    const buf = clCreateBuffer(context, 0, 1 << 18);
    for (let i = 0; i < 100; i++) clEnqueueFillBuffer(a, buf, Int32Array.of(i + 1), 4 * i, (1 << 18) - 4 * i);
    clFinish(a);`);
  const contents = new Contents(log, 0, 0, 1 << 18);
  for (const fills of [100, 3, 77, 40, 41, 99, 1, 60]) {
    const ints = new Int32Array(contents.seek(1 + fills).bytes.buffer);
    expect([...ints.subarray(0, 101)]).toEqual(Array.from({ length: 101 }, (_, i) => Math.min(i + 1, fills)));
  }
});

test('on any driver, the replay is the run, and the log ends with what the program read', async () => {
  const property = fc.asyncProperty(commandGraphs, fc.nat(), async (graph, seed) => {
    const ending = `
      const last = new Int32Array(1);
      clEnqueueReadBuffer(q0, b0, CL_TRUE, 0, 4, last);
      console.log(last[0]);`;
    const options = { kernels: GRAPH_KERNELS, driver: 'shuffle', seed } as const;
    const { result, log, at } = recorded(await prepareScript(scriptOf(graph).script + ending, options));
    expect(log.digest).toBe(digestOf(result));
    const read = Number(stdoutOf(result).trim().split('\n').at(-1));
    expect([at('b0').ints, at('last').ints, at('b0').marked('racing')]).toEqual([[read], [read], []]);
  });
  await fc.assert(property, { seed: 3, numRuns: 30 });
}, 60_000);

test('Mesa bug 103586: the stale elements are the slices that the program finds stale', async () => {
  const { result, at } = await example('mesa-103586', 'faulty');
  const right = stdoutOf(result).match(/#/g)!.length;
  const stale = at('mapping of volume').marked('stale');
  expect([stale[0], stale.length]).toEqual([right * 24 * 24, (24 - right) * 24 * 24]);
  expect(at('volume').format).toEqual({ scalar: 'int', lanes: 1, width: 24, height: 24 });
  expect((await example('mesa-103586', 'conforming')).at('mapping of volume').marked('stale')).toEqual([]);
});

test('refused children leave unwritten pixels', async () => {
  const { result, at } = await example('device-queue-2017');
  const pixels = at('pixels');
  expect(pixels.format).toEqual({ scalar: 'float', lanes: 3, width: 256, height: 224 });
  expect(pixels.marked('unwritten').length).toBe(3 * result.trace.commands.refused[0]);
  expect(pixels.marked('unwritten').length).toBeGreaterThan(0);
}, 60_000);

test('a C host’s arrays are followed by name, from inside and until they are freed', async () => {
  const host = `
    #include <CL/cl.h>
    #include <stdlib.h>
    int main(void) {
      cl_platform_id platform; cl_device_id device;
      clGetPlatformIDs(1, &platform, NULL);
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
      cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
      cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
      int in[4] = {1, 2, 3, 4};
      int *out = calloc(4, sizeof(int));
      cl_mem buf = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof in, in, NULL);
      clEnqueueReadBuffer(queue, buf, CL_TRUE, 0, 8, out + 2, 0, NULL, NULL);
      out[0] = 9;
      clFinish(queue);
      free(out);
      clFinish(queue);
    }`;
  const { result, log, at } = recorded(await prepareNative(nativeScenario({ 'host.c': host })));
  expect(log.digest).toBe(digestOf(result));
  expect([at('in').ints, at('buf').ints, at('out').ints]).toEqual([
    [1, 2, 3, 4],
    [1, 2, 3, 4],
    [9, 0, 1, 2],
  ]);
  expect(log.blocks.find(({ name }) => name === 'out')!.deleted).toBeLessThan(NEVER);
}, 120_000);
