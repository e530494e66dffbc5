// Kernel arguments: C's size and bytes, or a script's handle or numbers, checked against the parameter.

import { setFloat16 } from '@petamoriken/float16';
import type { ImageName, KernelParameter, ScalarName } from '../../compiler/program.ts';
import type { KernelArgument } from '../../machine/machine.ts';
import type { ArgumentValue } from '../../spec/api/parameters.ts';
import { sizeOf } from '../../spec/api/types.ts';
import { CL, constantName, type ErrorName } from '../../spec/constants.ts';
import { unreachable } from '../../spec/unreachable.ts';
import { ClError } from '../cl-error.ts';
import type { ClKernel, SetArgument } from '../objects/program.ts';
import type { Api, Implementations } from './api.ts';
import { checkSameContext, invalidValue, unsupported } from './checks.ts';
import { svmAt } from './svm.ts';

const NULL_POINTER: SetArgument = { value: { kind: 'pointer', allocation: null, offset: 0 } };

const IMAGE_TYPES: Record<ImageName, number> = {
  image1d_t: CL.CL_MEM_OBJECT_IMAGE1D,
  image1d_buffer_t: CL.CL_MEM_OBJECT_IMAGE1D_BUFFER,
  image1d_array_t: CL.CL_MEM_OBJECT_IMAGE1D_ARRAY,
  image2d_t: CL.CL_MEM_OBJECT_IMAGE2D,
  image2d_array_t: CL.CL_MEM_OBJECT_IMAGE2D_ARRAY,
  image3d_t: CL.CL_MEM_OBJECT_IMAGE3D,
};

type Store = (view: DataView, lane: number, value: number | bigint) => void;

/** Wraps as C's conversion from a wider integer does. */
const integer = (value: number | bigint): number =>
  typeof value === 'bigint' ? Number(BigInt.asIntN(32, value)) : value;
const storeByte: Store = (view, lane, value) => view.setInt8(lane, integer(value));
const storeShort: Store = (view, lane, value) => view.setInt16(lane * 2, integer(value), true);
const storeInt: Store = (view, lane, value) => view.setInt32(lane * 4, integer(value), true);
const storeLong: Store = (view, lane, value) =>
  view.setBigInt64(
    lane * 8,
    typeof value === 'bigint' ? value : BigInt(Number.isFinite(value) ? Math.trunc(value) : 0),
    true,
  );

const STORES: Record<ScalarName, Store> = {
  char: storeByte,
  uchar: storeByte,
  short: storeShort,
  ushort: storeShort,
  int: storeInt,
  uint: storeInt,
  long: storeLong,
  ulong: storeLong,
  half: (view, lane, value) => setFloat16(view, lane * 2, Number(value), true),
  float: (view, lane, value) => view.setFloat32(lane * 4, Number(value), true),
  double: (view, lane, value) => view.setFloat64(lane * 8, Number(value), true),
};

/** Large enough for a double16. Making a DataView for each argument would cost more than the rest of the call. */
const scratch = new Uint8Array(128);
const scratchView = new DataView(scratch.buffer);

function wordOf(bytes: Uint8Array): number {
  return bytes[0] | (bytes[1] << 8) | (bytes[2] << 16) | (bytes[3] << 24);
}

function freeze(bytes: Uint8Array, size: number): KernelArgument {
  return size === 4 ? { kind: 'word', bits: wordOf(bytes) } : { kind: 'value', bytes: bytes.slice(0, size) };
}

export function parameterAt(kernel: ClKernel, index: number): KernelParameter {
  const { parameters } = kernel.info;
  if (parameters[index]) return parameters[index];
  const names = parameters.map(({ name }, position) => `${position} (${name})`).join(', ') || 'none';
  throw new ClError('CL_INVALID_ARG_INDEX', `${kernel} has no argument ${index}; it has ${names}`);
}

export function describeParameter(kernel: ClKernel, index: number): string {
  const { typeName, name } = kernel.info.parameters[index];
  return `argument ${index} (${typeName} ${name}) of ${kernel}`;
}

/** One clSetKernelArg call. */
class Argument {
  constructor(
    private readonly api: Api,
    private readonly kernel: ClKernel,
    private readonly index: number,
    private readonly given: ArgumentValue,
  ) {}

  convert(): SetArgument {
    const parameter = parameterAt(this.kernel, this.index);
    switch (parameter.kind) {
      case 'value':
        return { value: freeze(this.bytes(parameter), parameter.size) };
      case 'pointer':
        return parameter.addressSpace === 'local' ? this.local() : this.buffer();
      case 'image':
        return this.image(parameter);
      case 'sampler': {
        const object = this.api.handles.get('cl_sampler', this.handle('CL_INVALID_SAMPLER', 'a sampler'));
        checkSameContext(object, this.kernel);
        return { value: { kind: 'sampler', sampler: object.sampler }, object };
      }
      case 'queue': {
        const error = 'CL_INVALID_DEVICE_QUEUE';
        const object = this.api.handles.get(
          'cl_command_queue',
          this.handle(error, 'a device queue'),
          error,
          'DEV-4',
        );
        if (!object.onDevice)
          throw this.error(error, `needs a device queue, and ${object} is a host queue`, 'DEV-4');
        checkSameContext(object, this.kernel);
        return { value: { kind: 'queue', handle: object.handle }, object };
      }
      default:
        return unreachable(parameter);
    }
  }

  private error(name: ErrorName, problem: string, rule?: string): ClError {
    return new ClError(name, `${describeParameter(this.kernel, this.index)} ${problem}`, rule);
  }

  /** They start what is returned, which the next call may change. */
  private bytes({ size, scalar, lanes }: Extract<KernelParameter, { kind: 'value' }>): Uint8Array {
    const { given } = this;
    if (given.kind === 'handle')
      throw this.error(
        'CL_INVALID_ARG_VALUE',
        `takes a value, not ${this.api.handles.objects[given.handle] ?? 'null'}`,
      );
    if (given.kind === 'bytes') {
      if (!given.bytes) throw this.error('CL_INVALID_ARG_VALUE', 'takes a value, not NULL');
      if (given.size !== size) {
        const hint =
          size === 8 && given.size === 4 && this.api.runtime.host.kind === 'native'
            ? "; the host's long and size_t have 4"
            : '';
        throw this.error('CL_INVALID_ARG_SIZE', `has ${size} bytes, not ${given.size}${hint}`);
      }
      return given.bytes;
    }
    if (!scalar)
      throw this.error('CL_INVALID_ARG_VALUE', `is a struct: pass its ${size} bytes in a typed array`);
    if (given.values.length !== lanes)
      throw this.error(
        'CL_INVALID_ARG_SIZE',
        `takes ${lanes === 1 ? 'one number' : `${lanes} numbers`}, not ${given.values.length}`,
      );
    if (lanes === 3) scratch.fill(0);
    for (let lane = 0; lane < lanes; lane++) STORES[scalar](scratchView, lane, given.values[lane]);
    return scratch;
  }

  private local(): SetArgument {
    const { given } = this;
    let size: number;
    if (given.kind === 'bytes' && !given.bytes) size = given.size;
    else if (given.kind === 'numbers' && given.values.length === 1) size = Number(given.values[0]);
    else
      throw this.error('CL_INVALID_ARG_VALUE', 'is local memory, which takes a size in bytes and no value');
    if (!Number.isInteger(size) || size <= 0)
      throw this.error('CL_INVALID_ARG_SIZE', `is local memory, which cannot have ${size} bytes`);
    return { value: { kind: 'local', size } };
  }

  private handle(error: ErrorName, wanted: string): number {
    const { given } = this;
    if (given.kind === 'handle') return given.handle;
    if (given.kind === 'numbers' || this.api.runtime.host.kind === 'script')
      throw this.error(error, `needs ${wanted}, not numbers`);
    if (given.size !== sizeOf('cl_mem'))
      throw this.error(
        'CL_INVALID_ARG_SIZE',
        `needs ${wanted}, whose handle has ${sizeOf('cl_mem')} bytes, not ${given.size}`,
      );
    const { bytes } = given;
    return bytes ? wordOf(bytes) : 0;
  }

  private buffer(): SetArgument {
    const handle = this.handle('CL_INVALID_MEM_OBJECT', 'a buffer');
    if (handle === 0) return NULL_POINTER;
    const object = this.api.handles.get('cl_mem', handle);
    if (object.settings.kind !== 'buffer')
      throw this.error('CL_INVALID_MEM_OBJECT', `needs a buffer, not ${object}`);
    checkSameContext(object, this.kernel);
    return { value: { kind: 'pointer', allocation: object.allocation, offset: 0 }, object };
  }

  private image({ image, access }: Extract<KernelParameter, { kind: 'image' }>): SetArgument {
    const object = this.api.handles.get('cl_mem', this.handle('CL_INVALID_MEM_OBJECT', 'an image'));
    const { layout } = object.settings;
    if (!layout || layout.type !== IMAGE_TYPES[image]) {
      throw this.error(
        'CL_INVALID_MEM_OBJECT',
        `cannot take ${object}, which is a ${constantName('cl_mem_object_type', layout?.type ?? CL.CL_MEM_OBJECT_BUFFER)}`,
      );
    }
    checkSameContext(object, this.kernel);
    const barred = access === 'read_only' ? 'CL_MEM_WRITE_ONLY' : 'CL_MEM_READ_ONLY';
    if (access !== 'read_write' && object.flags & CL[barred])
      throw this.error('CL_INVALID_ARG_VALUE', `is ${access}, but ${object} has ${barred}`, 'BUF-1');
    return { value: { kind: 'image', allocation: object.allocation, layout }, object };
  }
}

function setArgument({ runtime }: Api, kernel: ClKernel, index: number, argument: SetArgument): void {
  runtime.useKernel(kernel.traced, true);
  kernel.setArgument(index, argument);
}

export const ARGUMENT_CALLS = {
  clSetKernelArg(api, handle, index, value) {
    const kernel = api.handles.get('cl_kernel', handle);
    setArgument(api, kernel, index, new Argument(api, kernel, index, value).convert());
  },
  clSetKernelArgSVMPointer(api, handle, index, address) {
    const kernel = api.handles.get('cl_kernel', handle);
    const parameter = parameterAt(kernel, index);
    if (parameter.kind !== 'pointer' || parameter.addressSpace === 'local') {
      throw new ClError(
        'CL_INVALID_ARG_VALUE',
        `${describeParameter(kernel, index)} is not a global or constant pointer`,
      );
    }
    if (address === 0) return setArgument(api, kernel, index, NULL_POINTER);
    const object = svmAt(api, address, 'CL_INVALID_ARG_VALUE');
    checkSameContext(object, kernel);
    setArgument(api, kernel, index, {
      value: { kind: 'pointer', allocation: object.allocation, offset: address - object.hostAddress! },
      object,
    });
  },
  clSetKernelExecInfo(api, handle, name, words) {
    const kernel = api.handles.get('cl_kernel', handle);
    if (name === CL.CL_KERNEL_EXEC_INFO_SVM_PTRS) {
      kernel.indirect = (words ?? [])
        .filter((address) => address !== 0)
        .map((address) => svmAt(api, address));
      kernel.binding = undefined;
    } else if (name !== CL.CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM)
      throw invalidValue(`0x${name.toString(16)} is not a cl_kernel_exec_info`);
    else if (words?.length !== 1)
      throw invalidValue('CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM takes one cl_bool');
    else if (words[0] !== CL.CL_FALSE) throw unsupported('fine-grained SVM');
  },
} satisfies Implementations;
