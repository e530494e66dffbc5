// Built-ins that move data: vector loads and stores, async copies and images.

import { type Family, FLOATS, NUMBERS, ROUNDINGS, VECTOR_WIDTHS, WIDTHS, words } from './family.ts';

const LOADS_AND_STORES = WIDTHS.flatMap((width): Family[] => {
  const widths = [width];
  const halves = width === 1 ? ['_half'] : [`_half${width}`, `a_half${width}`];
  return [
    {
      names: halves.map((suffix) => `vload${suffix}`),
      signatures: ['floatn(size_t offset, const half *p)'],
      types: ['float'],
      widths,
    },
    {
      names: halves.flatMap((suffix) => ROUNDINGS.map((mode) => `vstore${suffix}${mode}`)),
      signatures: ['void(gentype data, size_t offset, half *p)'],
      types: FLOATS,
      widths,
    },
  ];
}).concat(
  VECTOR_WIDTHS.flatMap((width) =>
    [
      { names: [`vload${width}`], signatures: ['gentype(size_t offset, const sgentype *p)'] },
      { names: [`vstore${width}`], signatures: ['void(gentype data, size_t offset, sgentype *p)'] },
    ].map((family) => ({ ...family, types: NUMBERS, widths: [width] })),
  ),
);

function asyncCopies(rest: string): string[] {
  return [
    `event_t(local gentype *dst, const global gentype *src, ${rest}, event_t event)`,
    `event_t(global gentype *dst, const local gentype *src, ${rest}, event_t event)`,
  ];
}

const EVERY_TYPE = { types: NUMBERS, widths: WIDTHS };

const ASYNC_COPIES: Family[] = [
  { names: ['async_work_group_copy'], signatures: asyncCopies('size_t num_gentypes'), ...EVERY_TYPE },
  {
    names: ['async_work_group_strided_copy'],
    signatures: asyncCopies('size_t num_gentypes, size_t stride'),
    since: 110,
    ...EVERY_TYPE,
  },
  { names: ['wait_group_events'], signatures: ['void(int num_events, event_t *event_list)'] },
  { names: ['prefetch'], signatures: ['void(const global gentype *p, size_t num_gentypes)'], ...EVERY_TYPE },
];

/** `coordinates` is the width of a coordinate vector; an array's layer follows its `dimensions`. */
export const IMAGE_TYPES = {
  image1d_t: { dimensions: 1, coordinates: 1, array: false },
  image1d_buffer_t: { dimensions: 1, coordinates: 1, array: false },
  image1d_array_t: { dimensions: 1, coordinates: 2, array: true },
  image2d_t: { dimensions: 2, coordinates: 2, array: false },
  image2d_array_t: { dimensions: 2, coordinates: 4, array: true },

  image3d_t: { dimensions: 3, coordinates: 4, array: false },
};

const TEXELS = { f: 'float4', i: 'int4', ui: 'uint4' };

const IMAGES = Object.entries(IMAGE_TYPES).flatMap(
  ([image, { dimensions, coordinates, array }]): Family[] => {
    const widths = [coordinates];
    const query = (names: string, result: string): Family => ({
      names: words(names),
      signatures: [`${result}(${image} image)`],
    });
    const accesses = Object.entries(TEXELS).flatMap(([suffix, texel]): Family[] => {
      const names = [`read_image${suffix}`];
      const sampled: Family = {
        names,
        signatures: [`${texel}(read_only ${image} image, sampler_t sampler, gentype coord)`],
        types: ['int', 'float'],
        widths,
      };
      return [
        ...(image === 'image1d_buffer_t' ? [] : [sampled]),
        {
          names,
          signatures: ['read_only', 'read_write'].map(
            (access) => `${texel}(${access} ${image} image, intn coord)`,
          ),
          widths,
          since: 120,
        },
        {
          names: [`write_image${suffix}`],
          signatures: ['write_only', 'read_write'].map(
            (access) => `void(${access} ${image} image, intn coord, ${texel} color)`,
          ),
          widths,
        },
      ];
    });
    return [
      ...accesses,
      query('get_image_width get_image_channel_data_type get_image_channel_order', 'int'),
      ...(dimensions > 1
        ? [query('get_image_height', 'int'), query('get_image_dim', dimensions > 2 ? 'int4' : 'int2')]
        : []),
      ...(dimensions > 2 ? [query('get_image_depth', 'int')] : []),
      ...(array ? [query('get_image_array_size', 'size_t')] : []),
    ];
  },
);

const ADDRESS_SPACES = words('global local private').map((space): Family => ({
  names: [`to_${space}`],
  signatures: [`${space} void *(void *ptr)`],
  since: 200,
  special: true,
}));

export const MEMORY: readonly Family[] = [
  ...LOADS_AND_STORES,
  ...ASYNC_COPIES,
  ...IMAGES,
  ...ADDRESS_SPACES,
  {
    names: ['get_fence'],
    signatures: ['cl_mem_fence_flags(void *ptr)', 'cl_mem_fence_flags(const void *ptr)'],
    since: 200,
  },
  { names: ['printf'], signatures: ['int(constant char *format, ...)'], special: true },
];
