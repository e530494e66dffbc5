// A kernel that follows a stored pointer into memory that its launch was not given (SVM-4).

import type { Touch } from '../machine/machine.ts';
import { place, type Location } from '../trace/location.ts';
import type { Draft } from './finding-list.ts';

export function strayPointer(command: number, launch: Location, touch: Touch, isSvm: boolean): Draft {
  const { name } = touch.allocation.owner;
  const why = isSvm
    ? 'is neither an argument nor declared, so a driver need not bring it to the device'
    : "is not an argument, and a buffer's address may change from one launch to the next";
  return {
    kind: 'use-after-release',
    rule: 'SVM-4',
    message: `the kernel launched at ${place(launch)} reaches '${name}' through a stored pointer, but that ${why}`,
    fix: isSvm
      ? `list '${name}' in clSetKernelExecInfo with CL_KERNEL_EXEC_INFO_SVM_PTRS`
      : `pass '${name}' as an argument, and store an index in place of the pointer`,
    locations: [touch.location, launch],
    commands: [command],
  };
}
