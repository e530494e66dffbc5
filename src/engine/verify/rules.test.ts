// The duties of a program, and the promises that it must not assume: each kept, then broken in one place at a time.

import { describe, expect, test } from 'vitest';
import { ProgramCache } from '../../runtime/api/index.ts';
import { isMarkedLine, variantsOf } from './testing/cases.ts';
import { checkScript } from './testing/check-script.ts';

const KERNELS = `
kernel void fill(global int *out) { out[get_global_id(0)] = 7; }
kernel void twice(global const int *in, global int *out) { out[get_global_id(0)] = 2 * in[get_global_id(0)]; }
kernel void count(global int *total) { atomic_inc(total); }`;

const SET_UP = `const queue = (flags = 0, on = device) => clCreateCommandQueue(context, on, flags);
const [q, other, any] = [queue(), queue(), queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)];
const zeros = () => clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 256, new Int32Array(64));
const [a, b, data, out] = [zeros(), zeros(), new Int32Array(64), new Int32Array(64)];
const bound = (name, ...args) => { const k = kernel(name); args.forEach((arg, i) => clSetKernelArg(k, i, arg)); return k; };
const part = (origin, size) => clCreateSubBuffer(a, 0, CL_BUFFER_CREATE_TYPE_REGION, { origin, size });
const status = (e) => clGetEventInfo(e, CL_EVENT_COMMAND_EXECUTION_STATUS);
`;

const cache = new ProgramCache();

async function check({ 'host.ts': script, 'kernels.cl': kernels }, device) {
  return checkScript(script, { kernels, device }, { cache });
}

function rule(
  name,
  script,
  { kernels = KERNELS, device = 'discrete-gpu', prints = undefined, note = undefined } = {},
) {
  const { clean, faults } = variantsOf({ 'host.ts': SET_UP + script, 'kernels.cl': kernels });
  test(
    name,
    async () => {
      const { verdict, errors, uncovered, outputs, findings } = await check(clean, device);
      expect([verdict, errors.map(({ message }) => message), uncovered]).toEqual(['correct', [], []]);
      if (prints) expect(outputs).toEqual([prints]);
      if (note) expect(findings.map((finding) => finding.rule)).toContain(note);
      for (const { rule, kind, sources } of faults) {
        const found = (await check(sources, device)).errors.map((error) => {
          const isPlaced = error.locations.some((location) => isMarkedLine(sources, location));
          return `${error.rule} ${error.kind}${isPlaced ? '' : ' elsewhere'}`;
        });
        expect(found, found.join()).toContain(`${rule} ${kind}`);
      }
    },
    60_000,
  );
}

describe('queues, markers and barriers', () => {
  rule(
    'QUEUE-2, XFER-3: a blocking read does not wait for an earlier kernel',
    `
    const filled = clEnqueueNDRangeKernel(any, bound('fill', a), null, [64]);
    clEnqueueReadBuffer(any, a, CL_TRUE, 0, 256, out, [«QUEUE-2 command-race¦¦filled»]); //!
    console.log(out[0]);`,
    { prints: '7' },
  );
  rule(
    'QUEUE-3, FLUSH-5, FIN-2: two queues need an event, a flush and a wait on the right one',
    `
    const filled = clEnqueueNDRangeKernel(q, bound('fill', a), null, [64]); //!
    «FLUSH-5 missing-flush¦¦clFlush(q);»
    clEnqueueReadBuffer(other, a, CL_FALSE, 0, 256, out, [«QUEUE-3 command-race¦¦filled»]);
    clFinish(«XFER-4 host-race¦q¦other»);
    console.log(out[0]); //!`,
    { prints: '7' },
  );
  rule(
    'MARK-2, MARK-3: a marker holds nothing back, and a barrier with a list waits for that alone',
    `
    const first = clEnqueueNDRangeKernel(any, bound('fill', a), null, [64]);
    const second = clEnqueueNDRangeKernel(any, bound('fill', b), null, [64]);
    clEnqueue«MARK-2 command-race¦Marker¦Barrier»WithWaitList(any, [first, «MARK-3 command-race¦¦second»]);
    clEnqueueReadBuffer(any, b, CL_TRUE, 0, 256, out); //!`,
  );
  rule(
    'MARK-5: a barrier does not block the host',
    `
    const read = clEnqueueReadBuffer(q, a, CL_FALSE, 0, 256, out);
    «XFER-4 host-race¦clEnqueueWaitForEvents(q, [read])¦clWaitForEvents([read])»;
    console.log(out[0]); //!`,
  );
  rule(
    'LIST-3: a wait list holds events',
    `
    const marker = clEnqueueMarkerWithWaitList(q);
    clEnqueueMarkerWithWaitList(q, [«LIST-3 api-error¦null¦marker»]); //!
    clFinish(q);`,
  );
  rule(
    'double buffering on three queues',
    `
    const [up, compute, down] = [queue(), queue(), queue()];
    const [inputs, results] = [[a, b], [zeros(), zeros()]];
    const [ran, read, chunks] = [[], [], [0, 1, 2, 3].map(() => new Int32Array(64))];
    for (let i = 0; i < 4; i++) {
      const reuse = (events) => (i < 2 ? [] : [events[i - 2]]);
      const sent = clEnqueueWriteBuffer(up, inputs[i % 2], CL_FALSE, 0, 256, new Int32Array(64).fill(i), «QUEUE-3 command-race¦[]¦reuse(ran)»); //!
      ran[i] = clEnqueueNDRangeKernel(compute, bound('twice', inputs[i % 2], results[i % 2]), null, [64], null, //!
        [«QUEUE-3 command-race¦¦sent,» ...«QUEUE-3 command-race¦[]¦reuse(read)»]);
      read[i] = clEnqueueReadBuffer(down, results[i % 2], CL_FALSE, 0, 256, chunks[i], [«QUEUE-3 command-race¦¦ran[i]»]); //!
    }
    «FLUSH-5 missing-flush¦¦clFlush(up);»
    «FLUSH-5 missing-flush¦¦clFlush(compute);»
    «XFER-4 host-race¦clFlush¦clFinish»(down);
    console.log(chunks.map((chunk) => chunk[0]).join()); //!`,
    { prints: '0,2,4,6' },
  );
});

describe('polls', () => {
  rule(
    'FLUSH-4, POLL-1: a polled command must be flushed, and a poll alone earns a note',
    `
    const read = clEnqueueReadBuffer(q, a, CL_FALSE, 0, 256, out); //!
    «FLUSH-4 missing-flush¦¦clFlush(q);»
    while (status(read) «XFER-4 host-race¦> CL_RUNNING¦!== CL_COMPLETE»);
    console.log(out[0]);`,
    { note: 'POLL-1' },
  );
  rule(
    'OPEN-2: a poll that is complete by luck has other answers',
    `
    const read = clEnqueueReadBuffer(q, a, CL_FALSE, 0, 256, out);
    clFlush(q); sleep(1000);
    if (status(read) === CL_COMPLETE «XFER-4 host-race¦¦|| true») clFinish(q);
    console.log(out[0]); //!`,
  );
  rule(
    'three events, handled in whichever order they complete',
    `
    const arrays = [0, 1, 2].map(() => new Int32Array(64));
    let left = arrays.map((array) => ({ array, event: clEnqueueReadBuffer(any, a, CL_FALSE, 0, 256, array) }));
    clFlush(any);
    while (left.length > 0) left = left.filter(({ array, event }) => {
      if (status(event) !== CL_COMPLETE) return true;
      clWaitForEvents([event]);
      void «XFER-4 host-race¦left[0].¦»array[0]; //!
    });`,
  );
  rule(
    'four events, polled one after another',
    `
    for (let i = 0; i < 4; i++) {
      const read = clEnqueueReadBuffer(q, a, CL_FALSE, 0, 256, out);
      clFlush(q);
      while (status(read) > CL_COMPLETE);
      clWaitForEvents([read]);
    }`,
  );
});

describe('transfers, maps and shared buffers', () => {
  rule(
    "XFER-5, AMB-6: a pending write's source may be read, but not changed",
    `
    clEnqueueWriteBuffer(q, a, «XFER-5 host-race¦CL_FALSE¦CL_TRUE», 0, 256, data);
    data[0] = 1; //!
    clEnqueueWriteBuffer(q, b, CL_FALSE, 0, 256, data);
    console.log(data[0]);
    clFinish(q);`,
  );
  rule(
    'XFER-7: a copy may not overlap itself',
    `
    clEnqueueCopyBuffer(q, a, a, 0, «XFER-7 api-error¦64¦128», 128); //!
    clFinish(q);`,
  );
  rule(
    'MAP-2, MAP-5: ping-pong through mappings',
    `
    for (let i = 1; i < 3; i++) {
      const input = clEnqueueMapBuffer(q, a, «MAP-2 host-race¦CL_FALSE¦CL_TRUE», «MAP-2 mapped-access¦CL_MAP_READ¦CL_MAP_WRITE», 0, 256);
      new Int32Array(input).fill(i); //!
      const unmapped = clEnqueueUnmapMemObject(q, a, input);
      clFlush(q);
      clEnqueueNDRangeKernel(other, bound('twice', a, b), null, [64], null, [«MAP-5 mapped-access¦¦unmapped»]); //!
      const result = clEnqueueMapBuffer(other, b, CL_TRUE, CL_MAP_READ, 0, 256);
      const [first] = new Int32Array(result);
      clEnqueueUnmapMemObject(other, b, result);
      console.log(«MAP-2 mapped-access¦new Int32Array(result)[0]¦first»); //!
    }
    clFinish(other);`,
    { prints: '2\n4' },
  );
  rule(
    'MAP-5, SUB-2: one mapped byte maps the whole object, but not its sibling',
    `
    const [low, high] = [part(0, 128), part(128, 128)];
    const mapped = clEnqueueMapBuffer(q, high, CL_TRUE, CL_MAP_READ, 0, 4);
    clEnqueueNDRangeKernel(q, bound('fill', «MAP-5 mapped-access¦a¦low»), null, [32]); //!
    clEnqueueUnmapMemObject(q, high, mapped);
    clFinish(q);`,
  );
  rule(
    'MAP-3: invalidated bytes are undefined, in the mapping and afterwards',
    `
    const mapped = clEnqueueMapBuffer(q, a, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, 8);
    const words = new Int32Array(mapped);
    «MAP-3 uninitialized-read¦if (words[0] > 0)¦» words[0] = 1; //!
    «OPEN-10 uninitialized-read¦¦words[1] = 2;»
    clEnqueueUnmapMemObject(q, a, mapped);
    clEnqueueReadBuffer(q, a, CL_TRUE, 0, 256, out);
    console.log(out[0] + out[1]); //!`,
    { prints: '3' },
  );
  rule(
    'MAP-6: write mappings may not overlap',
    `
    clEnqueueMapBuffer(q, a, CL_TRUE, CL_MAP_WRITE, 0, 128);
    clEnqueueMapBuffer(q, a, CL_TRUE, CL_MAP_WRITE, «MAP-6 api-error¦64¦128», 128); //!`,
  );
  rule(
    'OPEN-10: undefined bytes may be read back and copied, but not used',
    `
    const fresh = clCreateBuffer(context, 0, 256);
    clEnqueueNDRangeKernel(q, bound('fill', fresh), null, [«OPEN-10 uninitialized-read¦8¦9»]);
    clEnqueueReadBuffer(q, fresh, CL_TRUE, 0, 256, out);
    data.set(out);
    out[20] = 1;
    console.log(out[8], out[20]); //!`,
    { prints: '7 1' },
  );
  rule(
    'HPTR-2: the array behind a buffer is reached through a map',
    `
    const wrapped = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 256, data);
    «HPTR-2 host-race¦data[0] = 1;¦» //!
    clEnqueueNDRangeKernel(q, bound('twice', wrapped, wrapped), null, [64]);
    «HPTR-2 host-race¦clFinish(q)¦clEnqueueMapBuffer(q, wrapped, CL_TRUE, CL_MAP_READ, 0, 256)»;
    console.log(data[0]); //!`,
  );
  rule(
    "HPTR-2: a transfer that uses another buffer's array is the host's own use of it",
    `
    const wrapped = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 256, data);
    clEnqueueReadBuffer(q, a, CL_TRUE, 0, 256, «HPTR-2 host-race¦data¦out»); //!
    clEnqueueNDRangeKernel(q, bound('twice', wrapped, wrapped), null, [64]);
    «HPTR-2 host-race¦¦clEnqueueReadBuffer(q, wrapped, CL_FALSE, 0, 256, data);»
    clEnqueueWriteBuffer(q, b, CL_TRUE, 0, 256, data); //!
    clEnqueueReadBuffer(q, a, CL_TRUE, 0, 256, data);
    console.log(data[0]);`,
    { prints: '0' },
  );
  rule(
    'MAP-2, LIFE-2: pinned memory serves transfers until its unmap or its release',
    `
    const pinned = clEnqueueMapBuffer(q, a, CL_TRUE, CL_MAP_READ, 0, 256);
    «MAP-2 mapped-access¦clEnqueueUnmapMemObject(q, a, pinned);¦»
    clEnqueueReadBuffer(q, b, CL_TRUE, 0, 256, pinned); //!
    «LIFE-2 use-after-release¦clReleaseMemObject(a);¦»
    console.log(new Int32Array(pinned)[0]); //!`,
    { prints: '0' },
  );
  rule(
    "LIFE-3: an array is the host's again once its buffer is gone, even one that was never unmapped",
    `
    const wrapped = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 256, data);
    clEnqueueMapBuffer(q, wrapped, CL_TRUE, CL_MAP_READ, 0, 256);
    «MAP-2 mapped-access¦¦clReleaseMemObject(wrapped);»
    data[0] = 1; //!`,
  );
  rule(
    'SVM-1, SVM-4: a transfer needs its SVM mapped, and nobody may use it once it is freed',
    `
    const shared = clSVMAlloc(context, 0, 256);
    «SVM-1 mapped-access¦¦clEnqueueSVMMap(q, CL_TRUE, CL_MAP_WRITE, shared, 256);»
    clEnqueueReadBuffer(q, a, CL_TRUE, 0, 256, shared); //!
    «SVM-4 use-after-release¦clSVMFree(context, shared);¦»
    «SVM-4 use-after-release¦clEnqueueSVMFree(q, [shared]); clFinish(q);¦»
    console.log(new Int32Array(shared)[0]); //!`,
    { prints: '0' },
  );
  rule(
    "SVM-4: clEnqueueSVMFree's own function is part of the command, so a wait for the queue covers it",
    `
    const shared = clSVMAlloc(context, 0, 256);
    clEnqueueSVMFree(q, [shared], () => { out[0] = 5; });
    «CB-3 host-race¦clFlush(q);¦clFinish(q);»
    console.log(out[0]); //!
    clFinish(q);`,
    { prints: '5' },
  );
  rule(
    'SVM-4: what a stored pointer leads to is declared, or is an argument',
    `
    const shared = clSVMAlloc(context, 0, 4);
    const [keep, follow] = [kernel('keep'), bound('follow', «SVM-4 use-after-release¦b¦a»)];
    clSetKernelArgSVMPointer(keep, 0, shared);
    clSetKernelArg(keep, 1, a);
    «SVM-4 use-after-release¦¦clSetKernelExecInfo(follow, CL_KERNEL_EXEC_INFO_SVM_PTRS, [shared]);»
    clEnqueueTask(q, keep);
    clEnqueueTask(q, follow); //!
    clFinish(q);`,
    {
      kernels: `global int *global kept[2];
      kernel void keep(global int *x, global int *y) { kept[0] = x; kept[1] = y; }
      kernel void follow(global int *given) { *kept[0] = *kept[1] = 1; }`,
    },
  );
  rule(
    'WG-3: images and buffers each need their own fence flag',
    `
    const format = { image_channel_order: CL_R, image_channel_data_type: CL_SIGNED_INT32 };
    const image = clCreateImage(context, 0, format, { image_type: CL_MEM_OBJECT_IMAGE1D, image_width: 8 });
    clEnqueueNDRangeKernel(q, bound('mirror', image, a), null, [8], [8]);
    clEnqueueReadBuffer(q, a, CL_TRUE, 0, 256, out);
    console.log(out[8]);`,
    {
      kernels: `kernel void mirror(read_write image1d_t image, global int *data) {
        int id = get_local_id(0);
        write_imagei(image, id, id);
        barrier(«WG-3 work-item-race¦CLK_GLOBAL_MEM_FENCE¦CLK_IMAGE_MEM_FENCE»); //!
        data[id] = read_imagei(image, 7 - id).x;
        barrier(«WG-3 work-item-race¦CLK_IMAGE_MEM_FENCE¦CLK_GLOBAL_MEM_FENCE»); //!
        data[8 + id] = data[7 - id] + read_imagei(image, «undefined out-of-bounds¦8¦3»).x; //!
        data[16 + id] = work_group_broadcast(id, «undefined out-of-bounds¦8¦7»); //!
      }`,
      prints: '3',
    },
  );
  rule(
    'HPTR-3: two buffers may not share host memory',
    `
    const low = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 128, data);
    const high = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 128, data.subarray(«HPTR-3 shared-buffer¦16¦32»)); //!
    clEnqueueNDRangeKernel(q, bound('twice', low, high), null, [8]);
    clFinish(q);`,
  );
  rule(
    'BUF-1: a kernel may not write a read-only buffer',
    `
    const target = clCreateBuffer(context, «BUF-1 api-error¦CL_MEM_READ_ONLY¦CL_MEM_WRITE_ONLY», 256);
    clEnqueueNDRangeKernel(q, bound('fill', target), null, [64]);
    clFinish(q);`,
    { kernels: 'kernel void fill(global int *out) { out[get_global_id(0)] = 7; } //!' },
  );
  rule(
    'SHARE-2, SUB-2: two devices split a buffer with sub-buffers',
    `
    const second = queue(0, devices[1]);
    const [low, high] = [part(0, 128), part(128, 128)];
    clEnqueueNDRangeKernel(q, bound('fill', «SUB-2 command-race¦a¦low»), null, [16]); //!
    clEnqueueNDRangeKernel(second, bound('fill', «SHARE-2 shared-buffer¦low), [16]¦high), [0]», [16]);
    clFinish(q); clFinish(second);`,
    { device: 'two-gpus' },
  );
  rule(
    'SVM-1, AMB-10: only kernels of one device may share an allocation',
    `
    const [shared, fill] = [clSVMAlloc(context, 0, 256), kernel('fill')];
    const second = queue(0, devices[«SHARE-2 shared-buffer¦1¦0»]);
    clSetKernelArgSVMPointer(fill, 0, shared);
    clEnqueueNDRangeKernel(q, fill, [0], [32]);
    clEnqueueNDRangeKernel(second, fill, [32], [32]); //!
    clFinish(q); clFinish(second);`,
    { device: 'two-gpus' },
  );
  rule(
    'SHARE-2: a harmless overlap on one device hides none between two',
    `
    const second = queue(0, devices[1]);
    const first = clEnqueueWriteBuffer(q, a, CL_FALSE, 0, 16, data); //!
    const middle = clEnqueueWriteBuffer(other, a, CL_FALSE, 16, 16, data);
    clFlush(q); clFlush(other);
    clEnqueueWriteBuffer(second, a, CL_TRUE, 32, 16, data, [middle, «SHARE-2 shared-buffer¦¦first»]);
    clFinish(q);`,
    { device: 'two-gpus', note: 'AMB-10' },
  );
  rule(
    'SHARE-2: atomics do not let two kernels share a buffer',
    `
    clEnqueueNDRangeKernel(q, bound('count', a), null, [64]);
    «QUEUE-3 command-race¦clFlush¦clFinish»(q);
    clEnqueueNDRangeKernel(other, bound('count', a), null, [64]); //!
    clFinish(other);`,
  );
  rule(
    'SVM-1, SVM-4: shared memory is mapped to be used, and outlives its commands',
    `
    const shared = clSVMAlloc(context, 0, 256);
    const fill = kernel('fill');
    clSetKernelArgSVMPointer(fill, 0, shared);
    clEnqueueNDRangeKernel(q, fill, null, [64]);
    clEnqueueSVMMap(q, CL_TRUE, CL_MAP_READ, shared, «SVM-1 mapped-access¦4¦256»);
    console.log(new Int32Array(shared)[9]); //!
    clEnqueueSVMUnmap(q, shared);
    clEnqueueNDRangeKernel(q, fill, null, [64]);
    «SVM-4 use-after-release¦clSVMFree(context, shared)¦clEnqueueSVMFree(q, [shared])»; //!
    clFinish(q);`,
    { prints: '7' },
  );
});

describe('user events, callbacks and lifetimes', () => {
  rule(
    'USER-3, USER-4, AMB-19: a gate is set before any wait for it, and before any release',
    `
    const gate = clCreateUserEvent(context);
    clEnqueueNDRangeKernel(any, bound('fill', a), null, [64], null, [gate]);
    clEnqueueReadBuffer(any, b, CL_TRUE, 0, 256, out, [«USER-3 deadlock¦gate¦»]); //!
    «USER-4 api-error¦clReleaseMemObject(b);¦» //!
    «USER-3 deadlock¦clReleaseEvent(gate)¦clSetUserEventStatus(gate, CL_COMPLETE)»; //!
    clFinish(any);`,
    { note: 'AMB-19' },
  );
  rule(
    'CB-3, CB-5, AMB-11: only a user event orders the host after a callback',
    `
    const done = clCreateUserEvent(context);
    const read = clEnqueueReadBuffer(q, a, CL_FALSE, 0, 256, out); //!
    clSetEventCallback(read, «XFER-4 host-race¦CL_RUNNING¦CL_COMPLETE», () => {
      data[0] = out[0] + 1; //!
      clSetUserEventStatus(done, CL_COMPLETE);
      «CB-3 host-race¦data[0]++;¦»
    });
    «CB-5 missing-flush¦¦clFlush(q);»
    clWaitForEvents([«CB-3 host-race¦read¦done»]);
    console.log(data[0]); //!`,
    { prints: '1' },
  );
  rule(
    'CB-4, CB-5: a callback may enqueue and flush, but not block',
    `
    const done = clCreateUserEvent(context);
    clSetEventCallback(clEnqueueNDRangeKernel(q, bound('fill', a), null, [64]), CL_COMPLETE, () => {
      const read = clEnqueueReadBuffer(other, a, «CB-4 deadlock¦CL_TRUE¦CL_FALSE», 0, 256, out); //!
      clSetEventCallback(read, CL_COMPLETE, () => clSetUserEventStatus(done, CL_COMPLETE));
      «CB-5 missing-flush¦¦clFlush(other);»
    });
    clFlush(q);
    clWaitForEvents([done]);
    console.log(out[0]);`,
    { prints: '7' },
  );
  rule(
    'ARG-2: arguments are all set, and by one thread at a time',
    `
    const fill = kernel('fill');
    «ARG-2 api-error¦¦clSetKernelArg(fill, 0, a);»
    const filled = clEnqueueNDRangeKernel(q, fill, null, [64]); //!
    const own = «ARG-2 host-race¦fill¦kernel('fill')»;
    clSetEventCallback(filled, CL_COMPLETE, () => clSetKernelArg(own, 0, b)); //!
    clSetKernelArg(fill, 0, b);
    clFinish(q);`,
  );
  rule(
    'DEV-2, DEV-4: a device queue is out of order, and the host cannot finish it',
    `
    const flags = CL_QUEUE_ON_DEVICE «DEV-2 api-error¦¦| CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE»;
    const onDevice = clCreateCommandQueueWithProperties(context, device, [CL_QUEUE_PROPERTIES, flags]); //!
    clFinish(«DEV-4 api-error¦onDevice¦q»); //!`,
  );
  rule(
    'LIFE-2: a buffer is alive at the enqueue, and may be released at once',
    `
    const fill = bound('fill', a);
    «LIFE-2 use-after-release¦clReleaseMemObject(a);¦»
    clEnqueueNDRangeKernel(q, fill, null, [64]); //!
    clReleaseMemObject(a);
    clFinish(q);`,
  );
  rule(
    'LIFE-3, OPEN-13: a destructor is a thread of its own',
    `
    const gone = clCreateUserEvent(context);
    clEnqueueReadBuffer(q, a, CL_FALSE, 0, 256, out);
    clSetMemObjectDestructorCallback(a, () => { out[0] = 5; clSetUserEventStatus(gone, CL_COMPLETE); });
    clFinish(q);
    clReleaseMemObject(a);
    «CB-3 host-race¦¦clWaitForEvents([gone]);»
    console.log(out[0]); //!`,
    { prints: '5' },
  );

  test('thousands of pending callbacks are run, and named as uncovered', async () => {
    const script = `let count = 0;
      for (let i = 0; i < 2000; i++) clSetEventCallback(clEnqueueMarkerWithWaitList(q), CL_COMPLETE, () => count++);
      clFlush(q);
      while (count < 2000);`;
    const { verdict, uncovered } = await checkScript(SET_UP + script, {}, { budget: 10_000 });
    expect(verdict).toBe('no-fault-found');
    expect(uncovered).toContainEqual(expect.stringContaining('so many callbacks'));
  }, 60_000);

  test('ERR-2: nothing is promised after a user event fails', async () => {
    const { verdict, uncovered } = await checkScript(
      `${SET_UP}
      const gate = clCreateUserEvent(context);
      clEnqueueMarkerWithWaitList(q, [gate]);
      clSetUserEventStatus(gate, -1);
      clFinish(q);
      clEnqueueMarkerWithWaitList(q);`,
      {},
      { budget: 10_000 },
    );
    expect([verdict, uncovered]).toEqual(['no-fault-found', [expect.stringContaining('OPEN-14')]]);
  });

  test.each([
    ['clFinish(other);', 'correct'],
    ['clFlush(other);', 'no-fault-found'],
  ])(
    'OPEN-14: a program that winds up after a failure, with other work before "%s"',
    async (wait, verdict) => {
      const found = await checkScript(
        `${SET_UP}
      const gate = clCreateUserEvent(context);
      clEnqueueMarkerWithWaitList(other); ${wait}
      const gated = clEnqueueMarkerWithWaitList(q, [gate]);
      clSetUserEventStatus(gate, -1);
      clFinish(q); clFinish(other);
      console.log(clGetEventInfo(gated, CL_EVENT_COMMAND_EXECUTION_STATUS));`,
        {},
        { budget: 10_000 },
      );
      expect(found).toMatchObject({ verdict, outputs: ['-1', '-14', '-5'] });
    },
  );

  test("OPEN-14: each terminated command may get its own event's status", async () => {
    const found = await checkScript(`${SET_UP}
      const gates = [q, other].map(() => clCreateUserEvent(context));
      const gated = [q, other].map((queue, i) => clEnqueueMarkerWithWaitList(queue, [gates[i]]));
      gates.forEach((gate, i) => clSetUserEventStatus(gate, -1 - i));
      clFinish(q); clFinish(other);
      console.log(gated.map((event) => clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS)).join());`);
    expect(found).toMatchObject({ verdict: 'correct', outputs: ['-1,-2', '-14,-14', '-5,-5'] });
  });

  test('OPEN-14: a command may be terminated while one before it still runs', async () => {
    const { verdict, uncovered } = await checkScript(
      `${SET_UP}
      const array = new Int32Array(1), source = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4, array);
      const gate = clCreateUserEvent(context);
      clEnqueueMarkerWithWaitList(q, [gate]);
      clEnqueueReadBuffer(q, source, CL_FALSE, 0, 4, array);
      clSetEventCallback(clEnqueueMarkerWithWaitList(q, [gate]), CL_COMPLETE, () => { array[0] = 1; });
      clSetUserEventStatus(gate, -1);
      clFinish(q);`,
      {},
      { budget: 10_000 },
    );
    expect([verdict, uncovered]).toEqual(['no-fault-found', [expect.stringContaining('other work')]]);
  });
});

/** Runs `body` as a kernel of two groups of four, over zeros, and prints the first four. */
function inKernel(name, body, { prints = undefined, local = '[4]' } = {}) {
  const script = `
    const onDevice = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    clCreateCommandQueueWithProperties(context, device, [CL_QUEUE_PROPERTIES, onDevice, CL_QUEUE_SIZE, 16384]);
    clEnqueueNDRangeKernel(q, bound('sample', a), null, [8], ${local});
    clEnqueueReadBuffer(q, a, CL_TRUE, 0, 256, out);
    console.log(out.subarray(0, 4).join());`;
  const kernels = `
    #define ENQUEUE(flag, ...) enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_##flag, __VA_ARGS__)
    kernel void sample(global int *data) {
      local int tile[8];
      int id = get_global_id(0), item = get_local_id(0), group = get_group_id(0);
      ndrange_t one = ndrange_1D(1);
      ${body}
    }`;
  rule(name, script, { kernels, prints });
}

describe('inside a kernel', () => {
  inKernel(
    'WG-1, WG-3, WG-6, OPEN-15: an exchange at any group size',
    `
    «WG-6 uninitialized-read¦if (item > 0)¦» tile[item] = 1; //!
    «WG-1 barrier-divergence¦if (item > 0)¦» barrier(«WG-3 work-item-race¦CLK_GLOBAL_MEM_FENCE¦CLK_LOCAL_MEM_FENCE»); //!
    if (tile[(item + 1) % get_local_size(0)]) data[id] = 1; //!`,
    { prints: '1,1,1,1', local: 'null' },
  );
  inKernel(
    'WG-4: a collective needs the whole group',
    `
    «WG-4 barrier-divergence¦if (item < 2)¦» data[id] = work_group_reduce_add(1); //!`,
    { prints: '4,4,4,4' },
  );
  inKernel(
    'RACE-1, RACE-2: equal values race, and a barrier does not join groups',
    `
    if (item == 0 «RACE-1 work-item-race¦¦&& group == 0») data[0] = 1; //!
    barrier(CLK_GLOBAL_MEM_FENCE);
    «RACE-1 work-item-race¦¦if (group == 0)» data[8 + id] = data[0]; //!`,
  );
  inKernel(
    'PROG-1: a retry loop waits for nobody, but a flag does',
    `
    if (item > 0) return;
    int seen;
    do seen = atomic_add(data, 0); while (atomic_cmpxchg(data, seen, seen + 3) != seen);
    «PROG-1 forward-progress¦while (atomic_add(data, 0) < 6);¦» //!`,
    { prints: '6,0,0,0' },
  );
  inKernel(
    'WG-5: an async copy is waited for',
    `
    event_t copy = async_work_group_copy(tile, data + 8, 4, 0); //!
    «WG-5 work-item-race¦¦wait_group_events(1, &copy);»
    data[id] = tile[item] + 1; //!`,
    { prints: '1,1,1,1' },
  );
  inKernel(
    'SG-2, SG-3: a sub-group has no lockstep, and its barrier needs all of it',
    `
    tile[item] = 1; //!
    «SG-2 barrier-divergence¦if (item > 0)¦» «RACE-1 work-item-race¦¦sub_group_barrier(CLK_LOCAL_MEM_FENCE)»; //!
    data[id] = tile[item - get_sub_group_local_id()];`,
    { prints: '1,1,1,1' },
  );
  inKernel(
    'PROG-2: work-items of one group do not wait for each other',
    `
    if (item == 0) tile[0] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 1) atomic_inc(tile);
    «PROG-2 forward-progress¦if (id == 0) while (atomic_add(tile, 0) == 0);¦» //!`,
  );
  inKernel(
    'OPEN-18: compaction by tickets',
    `
    if (id % 2) data[4 + «RACE-1 work-item-race¦data[0]++¦atomic_inc(data)»] = id; //!`,
    { prints: '4,0,0,0' },
  );
});

describe('device-side enqueue', () => {
  inKernel(
    'DEV-6, DEV-12, DEV-13: siblings are ordered by events, which are released once',
    `
    if (id > 0) return;
    clk_event_t first, marked;
    ENQUEUE(NO_WAIT, one, 0, NULL, &first, ^{ data[0] = 1; }); //!
    enqueue_marker(get_default_queue(), 1, &first, &marked);
    «DEV-13 use-after-release¦release_event(marked);¦»
    ENQUEUE(NO_WAIT, one, «DEV-6 child-race¦0, NULL¦1, &marked», NULL, ^{ data[1] = data[0] + 1; }); //!
    release_event(first);
    release_event(marked);`,
    { prints: '1,2,0,0' },
  );
  inKernel(
    'DEV-6: a work-item cannot read what its child writes',
    `
    if (id == 0) ENQUEUE(NO_WAIT, one, ^{ data[0] = 1; }); //!
    if (id == 0) data[1] = data[«DEV-7 child-race¦0¦2»];`,
  );
  inKernel(
    'DEV-7, DEV-8, DEV-9: each flag waits for what it names',
    `
    data[8 + id] = id;
    if (id > 0) return;
    ENQUEUE(«DEV-7 child-race¦NO_WAIT¦WAIT_WORK_GROUP», one, ^{ data[0] = data[11]; }); //!
    ENQUEUE(«DEV-9 child-race¦WAIT_WORK_GROUP¦WAIT_KERNEL», one, ^{ data[1] = data[15]; }); //!`,
    { prints: '3,7,0,0' },
  );
  inKernel(
    "DEV-8, DEV-10: a child's event covers its own children, but WAIT_KERNEL does not",
    `
    if (id > 0) return;
    clk_event_t tree;
    ENQUEUE(NO_WAIT, one, 0, NULL, &tree, ^{
      ENQUEUE(NO_WAIT, ndrange_1D(1), ^{ data[0] = 5; }); //!
    });
    ENQUEUE(WAIT_KERNEL, one, «DEV-6 child-race¦0, NULL¦1, &tree», NULL, ^{ data[1] = data[0]; }); //!
    release_event(tree);`,
    { prints: '5,5,0,0' },
  );
  inKernel(
    'DEV-11, DEV-15: children must fit the queue',
    `
    for (int i = 0; i < «DEV-15 device-queue-overflow¦64¦4»; i++)
      ENQUEUE(NO_WAIT, one, ^{ atomic_inc(data); }); //!`,
    { prints: '32,0,0,0' },
  );
  inKernel(
    'DEV-14: a device user event must be set',
    `
    if (id > 0) return;
    clk_event_t gate = create_user_event(); //!
    ENQUEUE(NO_WAIT, one, 1, &gate, NULL, ^{ data[0] = 1; });
    «DEV-14 deadlock¦¦set_user_event_status(gate, CL_COMPLETE);»
    release_event(gate);`,
    { prints: '1,0,0,0' },
  );
  inKernel(
    'DEV-14, AMB-18: a child that sets a user event passes on what it waited for',
    `
    if (id > 0) return;
    clk_event_t gate = create_user_event(), first;
    ENQUEUE(NO_WAIT, one, 0, NULL, &first, ^{ data[0] = 1; }); //!
    ENQUEUE(NO_WAIT, one, 1, &gate, NULL, ^{ data[1] = data[0]; });
    ENQUEUE(NO_WAIT, one, «DEV-6 child-race¦0, NULL¦1, &first», NULL, ^{
      set_user_event_status(gate, CL_COMPLETE);
      release_event(gate);
    });
    release_event(first);`,
    { prints: '1,1,0,0' },
  );
  inKernel(
    'DEV-16, DEV-18, DEV-19: captures are copies, local memory is fresh, and the offset comes first',
    `
    if (id > 0) return;
    int value = 1;
    void (^child)(local void *) = ^(local void *scratch) {
      local int *own = scratch;
      «WG-6 uninitialized-read¦¦own[0] = value;»
      if (own[0]) data[get_global_id(0)] = own[0]; //!
    };
    value = 2;
    ENQUEUE(NO_WAIT, ndrange_1D(1, 2, «DEV-19 api-error¦4096¦1»), child, 4u); //!`,
    { prints: '0,1,1,0' },
  );
  inKernel(
    "DEV-20: profiling stores a child's two durations",
    `
    if (id > 0) return;
    clk_event_t child;
    global ulong *times = (global ulong *)(data + 8);
    ENQUEUE(NO_WAIT, one, 0, NULL, &child, ^{ ENQUEUE(WAIT_KERNEL, ndrange_1D(1), ^{ data[0] = 1; }); });
    clk_event_t marker;
    enqueue_marker(get_default_queue(), 1, &child, &marker);
    capture_event_profiling_info(«DEV-20 api-error¦marker¦child», CLK_PROFILING_COMMAND_EXEC_TIME, times); //!
    «DEV-20 api-error¦capture_event_profiling_info(child, CLK_PROFILING_COMMAND_EXEC_TIME, times + 2);¦» //!
    release_event(marker);
    ENQUEUE(NO_WAIT, one, 1, &child, NULL, ^{ data[1] = times[0] > 0; data[2] = times[1] > times[0]; });
    release_event(child);`,
    { prints: '1,1,1,0' },
  );
});
