// What one launch may use, by the limits that the device reports.

import type { KernelInfo, KernelParameter } from '../../compiler/program.ts';
import { ClError } from '../cl-error.ts';
import type { ClDevice } from '../objects/context.ts';
import type { ClKernel } from '../objects/program.ts';
import type { Runtime } from '../runtime.ts';
import { ARGUMENT_LIMITS } from './device-info.ts';

type Limited = keyof typeof ARGUMENT_LIMITS;

const POINTER_BYTES = 4;
const isImage = (parameter: KernelParameter, access: string): boolean =>
  parameter.kind === 'image' && parameter.access === access;

/** How much of each limit a parameter takes. */
const COSTS: Record<Limited, (parameter: KernelParameter) => number | boolean> = {
  arguments: () => 1,
  'bytes of arguments': (parameter) => (parameter.kind === 'value' ? parameter.size : POINTER_BYTES),
  'constant arguments': (parameter) => parameter.kind === 'pointer' && parameter.addressSpace === 'constant',
  samplers: ({ kind }) => kind === 'sampler',
  'read_only images': (parameter) => isImage(parameter, 'read_only'),
  'writable images': (parameter) => isImage(parameter, 'write_only') || isImage(parameter, 'read_write'),
};

const withinLimits = new WeakSet<KernelInfo>();

export function checkResources(kernel: ClKernel, info: KernelInfo, device: ClDevice): void {
  requireRoom(
    kernel,
    device,
    'bytes of local memory',
    kernel.localBytes(info),
    device.model.localMemoryBytes,
  );
  if (withinLimits.has(info)) return;
  for (const what of Object.keys(COSTS) as Limited[]) {
    const needed = info.parameters.reduce((sum, parameter) => sum + Number(COSTS[what](parameter)), 0);
    requireRoom(kernel, device, what, needed, ARGUMENT_LIMITS[what]);
  }
  withinLimits.add(info);
}

function requireRoom(kernel: ClKernel, device: ClDevice, what: string, needed: number, most: number): void {
  if (needed > most)
    throw new ClError('CL_OUT_OF_RESOURCES', `${kernel} needs ${needed} ${what}, and ${device} has ${most}`);
}

/** ARG-3. */
export function checkImageAccess(runtime: Runtime, { args }: ClKernel, { parameters }: KernelInfo): void {
  for (let i = 1; i < parameters.length; i++) {
    const second = parameters[i];
    if (second.kind !== 'image') continue;
    const { object } = args[i]!;
    const first = parameters.find(
      (other, k) => k < i && args[k]!.object === object && !isImage(other, second.access),
    );
    if (first?.kind !== 'image') continue;
    runtime.report({
      kind: 'api-error',
      rule: 'ARG-3',
      message: `${object} is passed both as the ${first.access} '${first.name}' and as the ${second.access} '${second.name}', which OpenCL leaves undefined`,
      fix: 'write to a second image, or take it once as read_write',
    });
  }
}
