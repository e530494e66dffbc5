// What only C can pass: counts that disagree with pointers, small capacities, and arguments as bytes.

import { expect, test } from 'vitest';
import { CL } from '../../spec/constants.ts';
import { ClError } from '../cl-error.ts';
import { runFlat, type FlatHost } from './testing/flat-host.ts';

function errorsOf(calls: (host: FlatHost) => (() => unknown)[]) {
  let names: string[] = [];
  runFlat((host) => {
    names = calls(host).map((call) => {
      try {
        call();
        return 'CL_SUCCESS';
      } catch (error) {
        if (error instanceof ClError) return error.errorName;
        throw error;
      }
    });
  });
  return names;
}

test.each(['count-without-pointer', 'pointer-without-count'] as const)(
  'LIST-3, WAIT-2: a list with a %s',
  (list) => {
    expect(
      errorsOf(({ call, queue }) => [
        () => call('clEnqueueMarkerWithWaitList', queue, list, false),
        () => call('clWaitForEvents', list),
        () => call('clCreateContext', null, list, null),
      ]),
    ).toEqual(['CL_INVALID_EVENT_WAIT_LIST', 'CL_INVALID_VALUE', 'CL_INVALID_VALUE']);
  },
);

test('MARK-4: clEnqueueMarker needs somewhere to put its event', () => {
  expect(errorsOf(({ call, queue }) => [() => call('clEnqueueMarker', queue, false)])).toEqual([
    'CL_INVALID_VALUE',
  ]);
});

test('an answer must fit its room, unless only its size is asked for', () => {
  expect(
    errorsOf(({ call, device }) => [
      ...[7, 8, null].map(
        (room) => () => call('clGetDeviceInfo', device, CL.CL_DEVICE_GLOBAL_MEM_SIZE, room),
      ),
      ...['Syncpoint'.length, 'Syncpoint\0'.length].map(
        (room) => () => call('clGetDeviceInfo', device, CL.CL_DEVICE_VENDOR, room),
      ),
      () => call('clGetPlatformIDs', { capacity: 0, wantsCount: true }),
    ]),
  ).toEqual([
    'CL_INVALID_VALUE',
    'CL_SUCCESS',
    'CL_SUCCESS',
    'CL_INVALID_VALUE',
    'CL_SUCCESS',
    'CL_INVALID_VALUE',
  ]);
});

test('an argument is a size and bytes', () => {
  expect(
    errorsOf(({ call, context }) => {
      const program = call('clCreateProgramWithSource', context, [
        'kernel void k(global int *p, long n, local int *l) {}\0',
      ]);
      call('clBuildProgram', program, [], null, null);
      const kernel = call('clCreateKernel', program, 'k');
      const handle = new Uint8Array(new Uint32Array([call('clCreateBuffer', context, 0, 4, 0), 0]).buffer);
      const set = (index: number, size: number, bytes: Uint8Array | null) => () =>
        call('clSetKernelArg', kernel, index, { kind: 'bytes', size, bytes });
      return [
        set(0, 4, handle),
        set(0, 4, null),
        set(2, 64, null),
        set(0, 8, handle),
        set(1, 4, handle),
        set(1, 8, null),
        set(2, 4, handle),
      ];
    }),
  ).toEqual([
    ...Array(3).fill('CL_SUCCESS'),
    ...Array(2).fill('CL_INVALID_ARG_SIZE'),
    ...Array(2).fill('CL_INVALID_ARG_VALUE'),
  ]);
});

test('LIFE-1: what is never released gets one note', () => {
  const { findings } = runFlat(({ call, context, queue }) => {
    call('clCreateBuffer', context, 0, 4, 0);
    for (const wantsEvent of [true, false, true, true])
      call('clEnqueueMarkerWithWaitList', queue, [], wantsEvent);
  });
  expect(findings.map(({ kind, severity, message }) => `${kind} ${severity}: ${message}`)).toEqual([
    'leak note: buffer 1, the event of line 5 and 2 more are never released',
  ]);
});
