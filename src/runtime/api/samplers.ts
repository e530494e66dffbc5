import type { Sampler } from '../../machine/machine.ts';
import { CL, CONSTANT_GROUPS, constantName } from '../../spec/constants.ts';
import { ClSampler } from '../objects/memory.ts';
import type { Api, Implementations } from './api.ts';
import { invalidValue, readProperties, terminated } from './checks.ts';
import { defineQuery } from './query.ts';

function createSampler(
  { handles, runtime }: Api,
  handle: number,
  sampler: Sampler,
  properties: readonly number[] | null,
): number {
  const context = handles.get('cl_context', handle);
  const { normalizedCoords, addressingMode, filterMode } = sampler;
  for (const [group, mode] of [
    ['cl_addressing_mode', addressingMode],
    ['cl_filter_mode', filterMode],
  ] as const) {
    if (!Object.values<number>(CONSTANT_GROUPS[group]).includes(mode))
      throw invalidValue(`0x${mode.toString(16)} is not a ${group}`);
  }
  if (
    !normalizedCoords &&
    (addressingMode === CL.CL_ADDRESS_REPEAT || addressingMode === CL.CL_ADDRESS_MIRRORED_REPEAT)
  ) {
    throw invalidValue(`${constantName('cl_addressing_mode', addressingMode)} needs normalized coordinates`);
  }
  return handles.add(new ClSampler(runtime, handles.nextName('sampler'), context, sampler, properties))
    .handle;
}

const querySampler = defineQuery<'cl_sampler_info', ClSampler>('cl_sampler_info', {
  CL_SAMPLER_REFERENCE_COUNT: ({ references }) => references,
  CL_SAMPLER_CONTEXT: ({ context }) => context.lend(),
  CL_SAMPLER_NORMALIZED_COORDS: ({ sampler }) => sampler.normalizedCoords,
  CL_SAMPLER_ADDRESSING_MODE: ({ sampler }) => sampler.addressingMode,
  CL_SAMPLER_FILTER_MODE: ({ sampler }) => sampler.filterMode,
  CL_SAMPLER_PROPERTIES: ({ properties }) => terminated(properties),
});

export const SAMPLER_CALLS = {
  clCreateSampler: (api, context, normalizedCoords, addressingMode, filterMode) =>
    createSampler(api, context, { normalizedCoords, addressingMode, filterMode }, null),
  clCreateSamplerWithProperties(api, context, list) {
    const names = [CL.CL_SAMPLER_NORMALIZED_COORDS, CL.CL_SAMPLER_ADDRESSING_MODE, CL.CL_SAMPLER_FILTER_MODE];
    const given = readProperties(list, names, 'cl_sampler_info', 'CL_INVALID_VALUE');
    const [normalized = CL.CL_TRUE, addressingMode = CL.CL_ADDRESS_CLAMP, filterMode = CL.CL_FILTER_NEAREST] =
      names.map((name) => given.get(name));
    return createSampler(
      api,
      context,
      { normalizedCoords: normalized !== CL.CL_FALSE, addressingMode, filterMode },
      list && [...list],
    );
  },
  clGetSamplerInfo: (api, sampler, name, capacity) =>
    querySampler(api.handles.get('cl_sampler', sampler), name, capacity),
} satisfies Implementations;
