import { describe, expect, test } from 'vitest';
import { findings, printed, promises, ran, refuses } from './testing/scripts.ts';

describe('creation', () => {
  refuses(
    'flags, sizes and host pointers',
    'const host = new Int32Array(1), create = (...args) => clCreateBuffer(context, ...args);',
    {
      CL_INVALID_VALUE: [
        'create(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4)',
        'create(CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS, 4)',
        'create(2 ** 40, 4)',
        'create(CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 4, host)',
        'create(CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, 4, host)',
      ],
      CL_INVALID_BUFFER_SIZE: [
        'create(0, 0)',
        'create(0, clGetDeviceInfo(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE) + 1)',
      ],
      CL_INVALID_HOST_PTR: ['create(CL_MEM_COPY_HOST_PTR, 4)', 'create(0, 4, host)'],
      CL_INVALID_PROPERTY: ['clCreateBufferWithProperties(context, [1, 1, 0], 0, 4)'],
      CL_INVALID_CONTEXT: ['clCreateBuffer(null, 0, 4)'],
      CL_SUCCESS: [
        'create(CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR, 4, host)',
        'clCreateBufferWithProperties(context, [0], 0, 4)',
      ],
    },
  );

  promises(
    'SUB-1, SUB-2: a sub-buffer is a window, and disjoint ones are independent',
    `
    const q = outOfOrder(), whole = ints(...new Array(64).fill(1));
    const [low, high] = [0, 128].map((origin) => clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, { origin, size: 8 }));
    const all = read(q, whole, [launch(q, 'add', [low, 1], 2), launch(q, 'add', [high, 2], 2)]);
    log(all.slice(0, 3), all.slice(31, 35), read(q, high));
    log(clGetMemObjectInfo(high, CL_MEM_OFFSET), clGetMemObjectInfo(high, CL_MEM_ASSOCIATED_MEMOBJECT) === whole);`,
    ['2,2,1 1,3,3,1 3,3', '128 true'],
  );

  refuses(
    'SUB-1: a sub-buffer is aligned, lies within a plain buffer, and has no more access than it',
    `
    const whole = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_HOST_WRITE_ONLY, 256);
    const sub = (flags, origin, size, parent = whole) => clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, { origin, size });`,
    {
      CL_MISALIGNED_SUB_BUFFER_OFFSET: ['sub(0, 64, 4)'],
      CL_INVALID_MEM_OBJECT: ['sub(0, 0, 4, sub(0, 0, 8))'],
      CL_INVALID_BUFFER_SIZE: ['sub(0, 0, 0)'],
      CL_INVALID_VALUE: [
        'sub(0, 128, 129)',
        'sub(CL_MEM_READ_WRITE, 0, 4)',
        'sub(CL_MEM_HOST_READ_ONLY, 0, 4)',
        'sub(CL_MEM_ALLOC_HOST_PTR, 0, 4)',
      ],
      CL_INVALID_OPERATION: ['read(inOrder(), sub(0, 0, 4))'],
      CL_SUCCESS: ['sub(CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS, 128, 128)'],
    },
  );
});

describe('transfers', () => {
  promises(
    'XFER-1, XFER-2: blocking transfers are complete on return',
    `
    const q = inOrder(), buf = ints(0, 0, 0), host = new Int32Array([1, 2]);
    const written = status(clEnqueueWriteBuffer(q, buf, CL_TRUE, 4, 8, host));
    host.fill(9);
    log(written, status(clEnqueueReadBuffer(q, buf, CL_TRUE, 0, 8, host)), host, read(q, buf));`,
    ['0 0 0,1 0,1,2'],
  );

  test('XFER-2, OPEN-5: a staged write has copied its source, but is not complete', async () => {
    const script = `
      const q = inOrder(), buf = ints(0), host = new Int32Array([1]);
      launch(q, 'slow', [ints(0)]);
      const e = clEnqueueWriteBuffer(q, buf, CL_TRUE, 0, 4, host);
      host[0] = 2;
      log(status(e) > CL_COMPLETE, read(q, buf));`;
    expect(await printed(script, { driver: 'staged-write' })).toEqual(['true 1']);
  });

  promises(
    'XFER-6: a pattern and CL_MEM_COPY_HOST_PTR data are copied during the call',
    `
    const q = inOrder(), host = new Int32Array([1, 2, 3, 4, 5, 6]), buf = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 24, host);
    host.set([7, 8]);
    clEnqueueFillBuffer(q, buf, host.subarray(0, 2), 8, 16);
    host.fill(0);
    log(read(q, buf));`,
    ['1,2,7,8,7,8'],
  );

  promises(
    'rectangles move the rows that their origins and pitches name',
    `
    const q = inOrder(), grid = ints(...Array.from({ length: 16 }, (_, i) => i)), copy = ints(0, 0, 0, 0), host = new Int32Array(6).fill(-1);
    clEnqueueReadBufferRect(q, grid, CL_TRUE, [4, 1, 0], [4, 0, 0], [8, 2, 1], 16, 0, 12, 0, host);
    clEnqueueCopyBufferRect(q, grid, copy, [8, 1, 0], [0, 0, 0], [8, 1, 2], 16, 32, 0, 0);
    clEnqueueWriteBufferRect(q, grid, CL_TRUE, [0, 0, 0], [0, 0, 0], [4, 2, 1], 8, 0, 0, 0, new Int32Array([50, 60]));
    log(host, read(q, copy), read(q, grid).slice(0, 4));`,
    ['-1,5,6,-1,9,10 6,7,14,15 50,1,60,3'],
  );

  promises(
    'interleaved rectangles share no bytes, so they do not race',
    `
    const q = outOfOrder(), grid = ints(0, 0, 0, 0);
    const column = (x) => clEnqueueWriteBufferRect(q, grid, CL_FALSE, [4 * x, 0, 0], [0, 0, 0], [4, 2, 1], 8, 0, 0, 0, new Int32Array([x + 1, x + 3]));
    log(read(q, grid, [column(0), column(1)]));`,
    ['1,2,3,4'],
  );

  refuses(
    'XFER-7, BUF-1: bounds, overlap, patterns and host access',
    `
    const q = inOrder(), buf = clCreateBuffer(context, 0, 256), host = new Int32Array(128), O = [0, 0, 0];
    const sub = (origin, size) => clCreateSubBuffer(buf, 0, CL_BUFFER_CREATE_TYPE_REGION, { origin, size });
    const flagged = (flags) => clCreateBuffer(context, flags, 4), foreign = clCreateBuffer(clCreateContext(null, devices), 0, 4);`,
    {
      CL_MEM_COPY_OVERLAP: [
        'clEnqueueCopyBuffer(q, buf, buf, 0, 4, 8)',
        'clEnqueueCopyBuffer(q, sub(0, 256), sub(128, 8), 128, 0, 4)',
        'clEnqueueCopyBufferRect(q, buf, buf, O, [2, 1, 0], [4, 2, 1], 16, 0, 16, 0)',
      ],
      CL_INVALID_VALUE: [
        'clEnqueueReadBuffer(q, buf, CL_TRUE, 4, 256, host)',
        'clEnqueueWriteBuffer(q, buf, CL_TRUE, 0, 4, null)',
        'clEnqueueCopyBuffer(q, buf, ints(0), 0, 0, 8)',
        'clEnqueueFillBuffer(q, buf, new Uint8Array(3), 0, 6)',
        'clEnqueueFillBuffer(q, buf, new Int32Array(1), 2, 4)',
        'clEnqueueFillBuffer(q, buf, new Uint8Array(256), 0, 256)',
        'clEnqueueReadBufferRect(q, buf, CL_TRUE, O, O, [4, 0, 1], 0, 0, 0, 0, host)',
        'clEnqueueReadBufferRect(q, buf, CL_TRUE, O, O, [8, 1, 1], 4, 0, 0, 0, host)',
        'clEnqueueReadBufferRect(q, buf, CL_TRUE, O, O, [8, 1, 2], 8, 12, 0, 0, host)',
        'clEnqueueReadBufferRect(q, buf, CL_TRUE, [0, 1, 0], O, [8, 4, 1], 64, 0, 0, 0, host)',
        'clEnqueueMigrateMemObjects(q, [], 0)',
        'clEnqueueMigrateMemObjects(q, [buf], 4)',
      ],
      CL_INVALID_OPERATION: [
        'read(q, flagged(CL_MEM_HOST_WRITE_ONLY))',
        'clEnqueueWriteBuffer(q, flagged(CL_MEM_HOST_READ_ONLY), CL_TRUE, 0, 4, host)',
        'clEnqueueMapBuffer(q, flagged(CL_MEM_HOST_NO_ACCESS), CL_TRUE, CL_MAP_READ, 0, 4)',
        'clEnqueueMapBuffer(q, flagged(CL_MEM_HOST_READ_ONLY), CL_TRUE, CL_MAP_WRITE, 0, 4)',
      ],
      CL_INVALID_CONTEXT: ['fill(q, foreign, 0)'],
      CL_INVALID_MEM_OBJECT: ['clEnqueueReadBuffer(q, q, CL_TRUE, 0, 4, host)'],
      CL_SUCCESS: [
        'clEnqueueCopyBuffer(q, buf, buf, 0, 8, 8)',
        'clEnqueueCopyBufferRect(q, buf, buf, O, [4, 0, 0], [4, 2, 1], 16, 0, 16, 0)',
        'fill(q, flagged(CL_MEM_HOST_NO_ACCESS | CL_MEM_READ_ONLY), 0)',
        'clEnqueueReadBuffer(q, buf, CL_TRUE, 0, 0, host)',
      ],
    },
  );

  test('a transfer past the end of a host array is out of bounds', async () => {
    const script =
      'const out = new Int32Array(2);\nclEnqueueReadBuffer(inOrder(), ints(1, 2, 3), CL_TRUE, 0, 12, out);';
    expect(await findings('out-of-bounds', script)).toEqual([
      "error - 2: this call uses 12 bytes of 'out', which has only 8",
    ]);
  });

  test('a rectangle of too many rows is refused before they are listed', async () => {
    const { outcome, reason } = await ran(`
      const big = clCreateBuffer(context, 0, 2 ** 24);
      clEnqueueCopyBufferRect(inOrder(), big, big, [0, 0, 0], [1, 0, 0], [1, 2 ** 23, 1], 2, 0, 2, 0);`);
    expect([outcome, reason?.message]).toEqual([
      'over-limit',
      'one transfer has more than 4,194,304 separate rows',
    ]);
  });

  test('SHARE-1: a migration keeps the contents, unless it is told that it need not', async () => {
    const script = (flags: string) => `
      const q = inOrder(), buf = ints(1);
      clEnqueueMigrateMemObjects(q, [buf], ${flags});
      launch(q, 'show', [buf]);
      clFinish(q);`;
    const kernels = 'kernel void show(global int *in) { if (in[0] == 1) printf("kept\\n"); }';
    expect(await printed(script('CL_MIGRATE_MEM_OBJECT_HOST'), { kernels })).toEqual(['kept']);
    expect(
      await findings('uninitialized-read', script('CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED'), { kernels }),
    ).toHaveLength(1);
  });
});

describe('mappings', () => {
  promises(
    'MAP-1, MAP-4: a map shows what came before it, and an unmap hands stores to what comes after',
    `
    const q = inOrder(), buf = ints(1, 2, 3);
    launch(q, 'add', [buf, 10], 3);
    const mapped = clEnqueueMapBuffer(q, buf, CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, 4, 8);
    clWaitForEvents([mapped.event]);
    log(new Int32Array(mapped), clGetMemObjectInfo(buf, CL_MEM_MAP_COUNT));
    new Int32Array(mapped)[1] = 0;
    clEnqueueUnmapMemObject(q, buf, mapped);
    launch(q, 'add', [buf, 1], 3);
    log(read(q, buf));`,
    ['12,13 1', '12,13,1'],
  );

  test.each(['CL_MAP_WRITE_INVALIDATE_REGION', 'CL_MAP_WRITE'])(
    'MAP-3, OPEN-10: bytes that the host leaves alone stay undefined with %s',
    async (flags) => {
      const script = (stores: string) => `
      const q = inOrder(), buf = ${flags === 'CL_MAP_WRITE' ? 'clCreateBuffer(context, 0, 8)' : 'ints(1, 2)'};
      const mapped = clEnqueueMapBuffer(q, buf, CL_TRUE, ${flags}, 0, 8);
      new Int32Array(mapped).set(${stores});
      clEnqueueUnmapMemObject(q, buf, mapped);
      launch(q, 'show', [buf], 2);
      clFinish(q);`;
      const kernels = 'kernel void show(global int *in) { if (in[get_global_id(0)] > 0) printf("+"); }';
      expect(await findings('uninitialized-read', script('[5]'), { kernels })).toHaveLength(1);
      expect(await findings('uninitialized-read', script('[5, 0]'), { kernels })).toEqual([]);
    },
  );

  test('OPEN-10: undefined bytes stay so when the host reads them and writes them back', async () => {
    const script = (store: string) => `
      const q = inOrder(), fresh = clCreateBuffer(context, 0, 8), buf = ints(1, 2), host = new Int32Array(2);
      clEnqueueReadBuffer(q, fresh, CL_TRUE, 0, 8, host);
      host[0] = 5; ${store}
      clEnqueueWriteBuffer(q, buf, CL_TRUE, 0, 8, host);
      launch(q, 'show', [buf], 2);
      clFinish(q);`;
    const kernels = 'kernel void show(global int *in) { if (in[get_global_id(0)] > 0) printf("+"); }';
    const found = (store: string) => findings('uninitialized-read', script(store), { kernels });
    expect(await found('')).toHaveLength(1);
    for (const store of ['host[1] = 0xcdcdcdcd;', 'host.fill(1);']) expect(await found(store)).toEqual([]);
  });

  refuses(
    'MAP-3, MAP-6: flags, overlaps and unmapping',
    `
    const q = inOrder(), buf = clCreateBuffer(context, 0, 256), sub = clCreateSubBuffer(buf, 0, CL_BUFFER_CREATE_TYPE_REGION, { origin: 128, size: 8 });
    const map = (flags, offset, size, mem = buf) => clEnqueueMapBuffer(q, mem, CL_TRUE, flags, offset, size);
    const reading = map(CL_MAP_READ, 0, 8), writing = map(CL_MAP_WRITE, 128, 8), closed = map(CL_MAP_WRITE, 64, 8);
    clEnqueueUnmapMemObject(q, buf, closed);`,
    {
      CL_INVALID_VALUE: [
        'map(CL_MAP_WRITE_INVALIDATE_REGION | CL_MAP_READ, 32, 4)',
        'map(8, 32, 4)',
        'map(CL_MAP_READ, 32, 0)',
        'map(CL_MAP_READ, 250, 8)',
        'clEnqueueUnmapMemObject(q, buf, closed)',
        'clEnqueueUnmapMemObject(q, buf, new Uint8Array(reading, 4))',
        'clEnqueueUnmapMemObject(q, sub, writing)',
      ],
      CL_INVALID_OPERATION: [
        'map(CL_MAP_WRITE, 4, 8)',
        'map(CL_MAP_READ, 132, 4)',
        'map(CL_MAP_READ, 0, 4, sub)',
      ],
      CL_SUCCESS: ['map(CL_MAP_READ, 4, 8)', 'map(CL_MAP_WRITE, 64, 8)'],
    },
  );

  promises(
    'the memory of old mappings is reused without a false alarm',
    `
    const q = inOrder(), buf = ints(0);
    for (let i = 0; i < 200; i++) {
      const mapped = clEnqueueMapBuffer(q, buf, CL_TRUE, CL_MAP_WRITE, 0, 4);
      new Int32Array(mapped)[0]++;
      clEnqueueUnmapMemObject(q, buf, mapped);
    }
    log(read(q, buf));`,
    ['200'],
  );
});

describe('host pointers', () => {
  promises(
    'a mapping of pinned memory can be the host end of transfers',
    `
    const q = inOrder(), buf = ints(0, 0), pinned = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, 8);
    const mapped = clEnqueueMapBuffer(q, pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, 8), host = new Int32Array(mapped);
    host.set([1, 2]);
    clEnqueueWriteBuffer(q, buf, CL_FALSE, 0, 8, host);
    launch(q, 'add', [buf, 10], 2);
    clEnqueueReadBuffer(q, buf, CL_TRUE, 0, 8, host);
    log(host);
    clEnqueueUnmapMemObject(q, pinned, mapped);
    log(read(q, pinned));`,
    ['11,12', '11,12'],
  );

  promises(
    'MAP-6: read mappings of one array may overlap',
    `
    const q = inOrder(), host = new Int32Array([1, 2]), buf = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 8, host);
    launch(q, 'add', [buf, 10], 2);
    const first = clEnqueueMapBuffer(q, buf, CL_TRUE, CL_MAP_READ, 0, 4), second = clEnqueueMapBuffer(q, buf, CL_FALSE, CL_MAP_READ, 0, 8);
    log(host[0]);
    clWaitForEvents([second.event]);
    log(host);
    for (const mapped of [first, second]) clEnqueueUnmapMemObject(q, buf, mapped);
    clFinish(q);`,
    ['11', '11,12'],
  );

  test('MAP-2: the part of a second read mapping that the first does not cover must be waited for', async () => {
    const script = `const q = inOrder(), host = new Int32Array(2), buf = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 8, host);
      clEnqueueMapBuffer(q, buf, CL_TRUE, CL_MAP_READ, 0, 4);
      clEnqueueMapBuffer(q, buf, CL_FALSE, CL_MAP_READ, 0, 8);
      log(host[1]);
      clFinish(q);`;
    expect(await findings('host-race', script)).toHaveLength(1);
  });

  const setUp =
    'const q = inOrder(), host = new Int32Array([1, 2, 3]), buf = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 12, host);';

  promises(
    'HPTR-1: the buffer starts as the array, and a map brings that range of it up to date',
    `${setUp}
    launch(q, 'add', [buf, 10], 3);
    const mapped = clEnqueueMapBuffer(q, buf, CL_TRUE, CL_MAP_READ, 4, 8);
    log(host.subarray(1), addressOf(mapped) - addressOf(host));
    clEnqueueUnmapMemObject(q, buf, mapped);
    clFinish(q);`,
    ['12,13 4'],
  );

  test('HPTR-2: clFinish does not refresh the array', async () => {
    expect(await printed(`${setUp} launch(q, 'add', [buf, 10], 3); clFinish(q); log(host);`)).toEqual([
      '1,2,3',
    ]);
  });

  promises(
    'HPTR-3: a buffer may be read into its own array',
    `${setUp}
    launch(q, 'add', [buf, 10], 3);
    clEnqueueReadBuffer(q, buf, CL_TRUE, 0, 12, host);
    log(host);`,
    ['11,12,13'],
  );

  test('HPTR-3: but not while it is mapped', async () => {
    const script = `${setUp} clEnqueueMapBuffer(q, buf, CL_TRUE, CL_MAP_READ, 0, 4);\nclEnqueueReadBuffer(q, buf, CL_TRUE, 0, 12, host);`;
    expect(await findings('mapped-access', script)).toContain(
      "error HPTR-3 2: buffer 'buf' is read into its own host array while it is mapped",
    );
  });

  test('HPTR-3: a third buffer over the array does not hide two that overlap', async () => {
    const script = `
      const q = inOrder(), host = new Int32Array(16), over = (from, size) => clCreateBuffer(context, CL_MEM_USE_HOST_PTR, size, host.subarray(from));
      const [whole, unused, tail] = [over(0, 64), over(2, 8), over(8, 32)];
      clEnqueueCopyBuffer(q, whole, tail, 0, 0, 8);
      clFinish(q);`;
    expect(await findings('shared-buffer', script)).toEqual([expect.stringContaining('HPTR-3')]);
  });

  test('HPTR-3: commands may not use two buffers over the same host memory', async () => {
    const rules = async (start: number) => {
      const result = await ran(`
        const q = inOrder(), host = new Int32Array(4), over = (from) => clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 8, host.subarray(from));
        clEnqueueCopyBuffer(q, over(0), over(${start}), 0, 0, 8);
        clFinish(q);`);
      return result.findings.map(({ kind, rule }) => `${kind} ${rule}`);
    };
    expect(await rules(1)).toEqual(['shared-buffer HPTR-3']);
    expect(await rules(2)).toEqual([]);
  });
});
