// Kernel objects, and the queries about them.

import type { KernelInfo, KernelParameter } from '../../compiler/program.ts';
import { CL } from '../../spec/constants.ts';
import { ClError } from '../cl-error.ts';
import { volume } from '../device/ndrange.ts';
import type { DeviceModel } from '../devices.ts';
import { ClKernel, type ClProgram } from '../objects/program.ts';
import type { Api, Implementations } from './api.ts';
import { parameterAt } from './arguments.ts';
import { checkBuildIsOver } from './builds.ts';
import { deviceOf, invalidValue, required } from './checks.ts';
import { executableOf } from './programs.ts';
import { defineQuery } from './query.ts';

function isSameOnEveryDevice({ executables }: ClProgram, info: KernelInfo): boolean {
  const signature = (kernel: KernelInfo | undefined): string =>
    JSON.stringify(kernel?.parameters.map((parameter) => ({ ...parameter, name: '' })));
  return (
    executables.length === 1 ||
    executables.every(
      ({ kernels }) => signature(kernels.find(({ name }) => name === info.name)) === signature(info),
    )
  );
}

function createKernel({ handles, runtime }: Api, program: ClProgram, info: KernelInfo): ClKernel {
  return handles.add(new ClKernel(runtime, program, info));
}

function kernelsOf(api: Api, program: ClProgram): KernelInfo[] {
  checkBuildIsOver(api, program);
  return executableOf(program).kernels;
}

function hasArgumentInfo({ origin, builds }: ClProgram): boolean {
  const units = [...builds.values()].flatMap(({ compilations }) => compilations);
  return origin !== 'binary' && units.some(({ unit }) => unit?.options.argumentInfo);
}

const queryKernel = defineQuery<'cl_kernel_info', ClKernel>('cl_kernel_info', {
  CL_KERNEL_FUNCTION_NAME: ({ info }) => info.name,
  CL_KERNEL_NUM_ARGS: ({ info }) => info.parameters.length,
  CL_KERNEL_ATTRIBUTES: ({ info, program }) => (program.origin === 'binary' ? '' : info.attributes),
  CL_KERNEL_REFERENCE_COUNT: ({ references }) => references,
  CL_KERNEL_CONTEXT: ({ context }) => context.lend(),
  CL_KERNEL_PROGRAM: ({ program }) => program.lend(),
});

const ADDRESS_QUALIFIERS = {
  global: CL.CL_KERNEL_ARG_ADDRESS_GLOBAL,
  constant: CL.CL_KERNEL_ARG_ADDRESS_CONSTANT,
  local: CL.CL_KERNEL_ARG_ADDRESS_LOCAL,
};
const ACCESS_QUALIFIERS = {
  read_only: CL.CL_KERNEL_ARG_ACCESS_READ_ONLY,
  write_only: CL.CL_KERNEL_ARG_ACCESS_WRITE_ONLY,
  read_write: CL.CL_KERNEL_ARG_ACCESS_READ_WRITE,
};
const TYPE_QUALIFIERS = {
  const: CL.CL_KERNEL_ARG_TYPE_CONST,
  restrict: CL.CL_KERNEL_ARG_TYPE_RESTRICT,
  volatile: CL.CL_KERNEL_ARG_TYPE_VOLATILE,
};

const queryParameter = defineQuery<'cl_kernel_arg_info', KernelParameter>('cl_kernel_arg_info', {
  CL_KERNEL_ARG_NAME: ({ name }) => name,
  CL_KERNEL_ARG_TYPE_NAME: ({ typeName }) => typeName,
  CL_KERNEL_ARG_TYPE_QUALIFIER: ({ qualifiers }) =>
    qualifiers.reduce((bits, name) => bits | TYPE_QUALIFIERS[name], 0),
  CL_KERNEL_ARG_ACCESS_QUALIFIER: (parameter) =>
    parameter.kind === 'image' ? ACCESS_QUALIFIERS[parameter.access] : CL.CL_KERNEL_ARG_ACCESS_NONE,
  CL_KERNEL_ARG_ADDRESS_QUALIFIER(parameter) {
    if (parameter.kind === 'pointer') return ADDRESS_QUALIFIERS[parameter.addressSpace];
    return parameter.kind === 'image' ? ADDRESS_QUALIFIERS.global : CL.CL_KERNEL_ARG_ADDRESS_PRIVATE;
  },
});

interface KernelOnDevice {
  kernel: ClKernel;
  info: KernelInfo;
  model: DeviceModel;
}

/** The device may be NULL if the program has only one. */
function onDevice(api: Api, kernelHandle: number, deviceHandle: number): KernelOnDevice {
  const kernel = api.handles.get('cl_kernel', kernelHandle);
  const { devices } = kernel.program;
  const device =
    deviceHandle === 0 && devices.length === 1 ? devices[0] : deviceOf(api, kernel.program, deviceHandle);
  return { kernel, info: kernel.infoFor(device) ?? kernel.info, model: device.model };
}

function largestGroup({ info: { requiredGroupSize }, model }: KernelOnDevice): number {
  return Math.min(model.maxGroupSize, requiredGroupSize ? volume(requiredGroupSize) : Infinity);
}

const queryWorkGroup = defineQuery<'cl_kernel_work_group_info', KernelOnDevice>('cl_kernel_work_group_info', {
  CL_KERNEL_WORK_GROUP_SIZE: largestGroup,
  CL_KERNEL_COMPILE_WORK_GROUP_SIZE: ({ info }) => info.requiredGroupSize ?? [0, 0, 0],
  CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: ({ model }) => model.subGroupSize,
  CL_KERNEL_LOCAL_MEM_SIZE: ({ kernel, info }) => kernel.localBytes(info),
  // The least that each work-item uses, which OpenCL lets a driver put at 0.
  CL_KERNEL_PRIVATE_MEM_SIZE: 0,
  CL_KERNEL_GLOBAL_WORK_SIZE() {
    throw invalidValue('only a built-in kernel has CL_KERNEL_GLOBAL_WORK_SIZE');
  },
});

interface SubGroupQuestion {
  maxGroupSize: number;
  subGroupSize: number;
  input: readonly number[] | null;
  capacity: number | null;
}

function inputProduct({ input }: SubGroupQuestion, maxLength: number): number {
  const sizes = required(input, 'the input value');
  if (sizes.length < 1 || sizes.length > maxLength)
    throw invalidValue(
      `the input value has ${sizes.length} numbers, and this query takes up to ${maxLength}`,
    );
  return sizes.reduce((product, size) => product * size);
}

const querySubGroups = defineQuery<'cl_kernel_sub_group_info', SubGroupQuestion>('cl_kernel_sub_group_info', {
  CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE: (asked) => Math.min(inputProduct(asked, 3), asked.subGroupSize),
  CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE: (asked) => Math.ceil(inputProduct(asked, 3) / asked.subGroupSize),
  CL_KERNEL_MAX_NUM_SUB_GROUPS: (asked) => Math.ceil(asked.maxGroupSize / asked.subGroupSize),
  CL_KERNEL_COMPILE_NUM_SUB_GROUPS: 0,
  // The room for the answer says how many dimensions are wanted.
  CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT(asked) {
    const size = inputProduct(asked, 1) * asked.subGroupSize;
    const sizes = size > 0 && size <= asked.maxGroupSize ? [size, 1, 1] : [0, 0, 0];
    return sizes.slice(0, Math.max(1, (asked.capacity ?? Infinity) / 4));
  },
});

export const KERNEL_CALLS = {
  clCreateKernel(api, handle, givenName) {
    const program = api.handles.get('cl_program', handle);
    const kernels = kernelsOf(api, program);
    const name = required(givenName, "the kernel's name");
    const info = kernels.find((kernel) => kernel.name === name);
    if (info && !isSameOnEveryDevice(program, info)) {
      throw new ClError(
        'CL_INVALID_KERNEL_DEFINITION',
        `'${name}' does not have the same parameters on every device of ${program}`,
      );
    }
    if (info) return createKernel(api, program, info).handle;
    const known = kernels.map((kernel) => `'${kernel.name}'`).join(', ') || 'none';
    throw new ClError('CL_INVALID_KERNEL_NAME', `${program} has no kernel '${name}'; it has ${known}`);
  },
  clCreateKernelsInProgram(api, handle, { capacity }) {
    const program = api.handles.get('cl_program', handle);
    const kernels = kernelsOf(api, program).filter((info) => isSameOnEveryDevice(program, info));
    if (capacity === null) return kernels.map(() => 0);
    if (capacity < kernels.length)
      throw invalidValue(`${program} has ${kernels.length} kernels, and the array has room for ${capacity}`);
    return kernels.map((info) => createKernel(api, program, info).handle);
  },
  clCloneKernel(api, handle) {
    const original = api.handles.get('cl_kernel', handle);
    const clone = createKernel(api, original.program, original.info);
    clone.args = [...original.args];
    clone.indirect = original.indirect;
    return clone.handle;
  },
  clGetKernelInfo: (api, kernel, name, capacity) =>
    queryKernel(api.handles.get('cl_kernel', kernel), name, capacity),
  clGetKernelArgInfo(api, handle, index, name, capacity) {
    const kernel = api.handles.get('cl_kernel', handle);
    const parameter = parameterAt(kernel, index);
    if (hasArgumentInfo(kernel.program)) return queryParameter(parameter, name, capacity);
    throw new ClError(
      'CL_KERNEL_ARG_INFO_NOT_AVAILABLE',
      `${kernel.program} was not built from source with the option -cl-kernel-arg-info`,
    );
  },
  clGetKernelWorkGroupInfo: (api, kernel, device, name, capacity) =>
    queryWorkGroup(onDevice(api, kernel, device), name, capacity),
  clGetKernelSubGroupInfo(api, kernel, device, name, input, capacity) {
    const subject = onDevice(api, kernel, device);
    const subGroupSize = api.runtime.subGroupSize(subject.info, subject.model);
    return querySubGroups(
      { maxGroupSize: largestGroup(subject), subGroupSize, input, capacity },
      name,
      capacity,
    );
  },
} satisfies Implementations;
