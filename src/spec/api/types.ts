// The host API's C types, on a platform whose pointers and size_t have 32 bits.

export const HANDLE_TYPES = [
  'cl_platform_id',
  'cl_device_id',
  'cl_context',
  'cl_command_queue',
  'cl_mem',
  'cl_program',
  'cl_kernel',
  'cl_event',
  'cl_sampler',
] as const;
export type HandleType = (typeof HANDLE_TYPES)[number];

const BASE_SIZES = { cl_int: 4, cl_uint: 4, cl_ulong: 8, size_t: 4, intptr_t: 4 } as const;
export type BaseType = keyof typeof BASE_SIZES;

/** Every other number type, under the type that it stands for. */
export const TYPEDEFS = {
  cl_int: ['cl_build_status', 'cl_GLint'],
  cl_uint: [
    'cl_bool',
    'cl_version',
    'cl_platform_info',
    'cl_device_info',
    'cl_device_mem_cache_type',
    'cl_device_local_mem_type',
    'cl_context_info',
    'cl_command_queue_info',
    'cl_channel_order',
    'cl_channel_type',
    'cl_mem_object_type',
    'cl_mem_info',
    'cl_image_info',
    'cl_buffer_create_type',
    'cl_addressing_mode',
    'cl_filter_mode',
    'cl_sampler_info',
    'cl_pipe_info',
    'cl_program_info',
    'cl_program_build_info',
    'cl_program_binary_type',
    'cl_kernel_info',
    'cl_kernel_arg_info',
    'cl_kernel_arg_address_qualifier',
    'cl_kernel_arg_access_qualifier',
    'cl_kernel_work_group_info',
    'cl_kernel_sub_group_info',
    'cl_kernel_exec_info',
    'cl_event_info',
    'cl_command_type',
    'cl_profiling_info',
    'cl_khronos_vendor_id',
    'cl_GLuint',
    'cl_GLenum',
    'cl_gl_object_type',
    'cl_gl_texture_info',
    'cl_gl_context_info',
  ],
  cl_ulong: [
    'cl_bitfield',
    'cl_properties',
    'cl_device_type',
    'cl_device_fp_config',
    'cl_device_exec_capabilities',
    'cl_device_svm_capabilities',
    'cl_device_atomic_capabilities',
    'cl_device_device_enqueue_capabilities',
    'cl_device_affinity_domain',
    'cl_command_queue_properties',
    'cl_queue_properties',
    'cl_mem_flags',
    'cl_svm_mem_flags',
    'cl_mem_migration_flags',
    'cl_mem_properties',
    'cl_map_flags',
    'cl_sampler_properties',
    'cl_kernel_arg_type_qualifier',
  ],
  size_t: [],
  intptr_t: ['cl_context_properties', 'cl_device_partition_property', 'cl_pipe_properties'],
} as const satisfies Record<BaseType, readonly string[]>;
export type NumberType = BaseType | (typeof TYPEDEFS)[BaseType][number];

/** What fits one register: a number, a handle or an address. */
export type ScalarType = NumberType | HandleType | 'void*';

const BASE_TYPES = new Map<ScalarType, BaseType>(
  (Object.keys(TYPEDEFS) as BaseType[]).flatMap((base) =>
    [base, ...TYPEDEFS[base]].map((name) => [name, base] as const),
  ),
);

/** Handles and addresses count as size_t. */
export function baseType(type: ScalarType): BaseType {
  return BASE_TYPES.get(type) ?? 'size_t';
}

export function sizeOf(type: ScalarType): 4 | 8 {
  return BASE_SIZES[baseType(type)];
}

export function isHandleType(type: string): type is HandleType {
  return (HANDLE_TYPES as readonly string[]).includes(type);
}

/** Fields in C's order. Each takes 4 bytes. */
export const STRUCTS = {
  cl_image_format: { image_channel_order: 'cl_channel_order', image_channel_data_type: 'cl_channel_type' },
  cl_image_desc: {
    image_type: 'cl_mem_object_type',
    image_width: 'size_t',
    image_height: 'size_t',
    image_depth: 'size_t',
    image_array_size: 'size_t',
    image_row_pitch: 'size_t',
    image_slice_pitch: 'size_t',
    num_mip_levels: 'cl_uint',
    num_samples: 'cl_uint',
    // C also knows this field as `mem_object`.
    buffer: 'cl_mem',
  },
  cl_buffer_region: { origin: 'size_t', size: 'size_t' },
} as const satisfies Record<string, Record<string, ScalarType>>;
export type StructType = keyof typeof STRUCTS;
export type Struct<Type extends StructType> = Record<keyof (typeof STRUCTS)[Type], number>;

/** In C: a cl_version, then the name in 64 bytes. */
export interface NameVersion {
  name: string;
  version: number;
}
