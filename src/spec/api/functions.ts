// Every function of the host API, OpenCL 1.0 to 3.0, with its parameters in C's order.

import type { ApiFunction, Parameter, ParameterOf, Result } from './parameters.ts';
import type { HandleType, NumberType, StructType } from './types.ts';

function plain<const Kind extends Parameter['kind']>(kind: Kind, name: string): { kind: Kind; name: string } {
  return { kind, name };
}
function struct<const Type extends StructType>(
  type: Type,
  name: string,
): { kind: 'struct'; type: Type; name: string } {
  return { kind: 'struct', type, name };
}
function callback<const Inner extends readonly Parameter[]>(
  ...parameters: Inner
): { kind: 'callback'; name: string; parameters: Inner } {
  return { kind: 'callback', name: 'pfn_notify', parameters };
}
const handle = (type: HandleType, name: string): ParameterOf<'handle'> => ({ kind: 'handle', type, name });
const number = (type: NumberType, name: string): ParameterOf<'number'> => ({ kind: 'number', type, name });
const size = (name: string): ParameterOf<'number'> => number('size_t', name);
const mem = (name: string): ParameterOf<'handle'> => handle('cl_mem', name);
const pointer = (name: string, cType?: string): ParameterOf<'pointer'> => ({
  kind: 'pointer',
  isConst: false,
  name,
  cType,
});
const constPointer = (name: string): ParameterOf<'pointer'> => ({ kind: 'pointer', isConst: true, name });
const list = (type: ParameterOf<'list'>['type'], name: string): ParameterOf<'list'> => ({
  kind: 'list',
  type,
  name,
});
const triple = (name: string): ParameterOf<'sizes'> => ({ kind: 'sizes', length: 3, name });
const workSizes = (name: string): ParameterOf<'sizes'> => ({ kind: 'sizes', length: 'dimensions', name });
const properties = (type: NumberType): ParameterOf<'properties'> => ({
  kind: 'properties',
  type,
  name: 'properties',
});
const out = (type: NumberType, name: string): ParameterOf<'number-out'> => ({
  kind: 'number-out',
  type,
  name,
});

const platform = handle('cl_platform_id', 'platform');
const device = handle('cl_device_id', 'device');
const context = handle('cl_context', 'context');
const queue = handle('cl_command_queue', 'command_queue');
const program = handle('cl_program', 'program');
const kernel = handle('cl_kernel', 'kernel');
const event = handle('cl_event', 'event');
const sampler = handle('cl_sampler', 'sampler');
const buffer = mem('buffer');
const image = mem('image');
const memobj = mem('memobj');
const devices = list('cl_device_id', 'devices');
const deviceType = number('cl_device_type', 'device_type');
const memFlags = number('cl_mem_flags', 'flags');
const mapFlags = number('cl_map_flags', 'map_flags');
const migrationFlags = number('cl_mem_migration_flags', 'flags');
const hostPtr = pointer('host_ptr');
const svmPtr = pointer('svm_ptr');
const argIndex = number('cl_uint', 'arg_index');
const options = plain('string', 'options');
const pattern = plain('pattern', 'pattern');
const blocking = plain('flag', 'blocking');
const eventOut = plain('event-out', 'event');
const waitList = list('cl_event', 'event_wait_list');
const infoOut = plain('info-out', 'param_value');
const imageFormat = struct('cl_image_format', 'image_format');
const imageDesc = struct('cl_image_desc', 'image_desc');
const contextCallback = callback(plain('string', 'errinfo'), constPointer('private_info'), size('cb'));
const span = [size('offset'), size('size')] as const;
const box = [triple('origin'), triple('region')] as const;
const copyBox = [triple('src_origin'), triple('dst_origin'), triple('region')] as const;
const hostRect = [
  triple('buffer_origin'),
  triple('host_origin'),
  triple('region'),
  size('buffer_row_pitch'),
  size('buffer_slice_pitch'),
  size('host_row_pitch'),
  size('host_slice_pitch'),
] as const;
const pitches = [size('row_pitch'), size('slice_pitch')] as const;
const glTexture = [
  context,
  memFlags,
  number('cl_GLenum', 'target'),
  number('cl_GLint', 'miplevel'),
  number('cl_GLuint', 'texture'),
] as const;

type Parameters = readonly Parameter[];
interface Defined<P extends Parameters, R extends Result> extends ApiFunction {
  parameters: P;
  result: R;
}

function define<const R extends Result, const P extends Parameters>(
  result: R,
  ...parameters: P
): Defined<P, R> {
  return { parameters, result };
}
function act<const P extends Parameters>(...parameters: P): Defined<P, { kind: 'status' }> {
  return define({ kind: 'status' }, ...parameters);
}
function create<const P extends Parameters>(
  type: HandleType,
  ...parameters: P
): Defined<P, { kind: 'handle'; type: HandleType }> {
  return define({ kind: 'handle', type }, ...parameters);
}
function enqueue<const P extends Parameters>(
  ...parameters: P
): Defined<readonly [typeof queue, ...P, typeof waitList, typeof eventOut], { kind: 'event' }> {
  return define({ kind: 'event' }, queue, ...parameters, waitList, eventOut);
}
function query<const P extends Parameters>(
  type: NumberType,
  ...subject: P
): Defined<readonly [...P, ParameterOf<'number'>, typeof infoOut], { kind: 'info' }> {
  return probe(define({ kind: 'info' }, ...subject, number(type, 'param_name'), infoOut));
}
function enumerate<const Type extends ParameterOf<'list-out'>['type'], const P extends Parameters>(
  type: Type,
  name: string,
  ...parameters: P
): Defined<readonly [...P, ParameterOf<'list-out'>], { kind: 'list'; type: Type }> {
  const items: ParameterOf<'list-out'> = { kind: 'list-out', type, name };
  return define({ kind: 'list', type }, ...parameters, items);
}
function probe<F extends ApiFunction>(definition: F): F {
  return { ...definition, probe: true };
}
function refuse<F extends ApiFunction>(feature: string, definition: F): F & { refused: string } {
  return { ...definition, refused: feature };
}

export const API = {
  clGetPlatformIDs: probe(enumerate('cl_platform_id', 'platforms')),
  clGetPlatformInfo: query('cl_platform_info', platform),
  clGetDeviceIDs: probe(enumerate('cl_device_id', 'devices', platform, deviceType)),
  clGetDeviceInfo: query('cl_device_info', device),
  clCreateSubDevices: probe(
    enumerate('cl_device_id', 'devices', device, properties('cl_device_partition_property')),
  ),
  clRetainDevice: act(device),
  clReleaseDevice: act(device),
  clGetDeviceAndHostTimer: define(
    { kind: 'numbers' },
    device,
    out('cl_ulong', 'device_timestamp'),
    out('cl_ulong', 'host_timestamp'),
  ),
  clGetHostTimer: define({ kind: 'numbers' }, device, out('cl_ulong', 'host_timestamp')),
  clGetExtensionFunctionAddress: probe(define({ kind: 'pointer' }, plain('string', 'func_name'))),
  clGetExtensionFunctionAddressForPlatform: probe(
    define({ kind: 'pointer' }, platform, plain('string', 'func_name')),
  ),

  clCreateContext: create('cl_context', properties('cl_context_properties'), devices, contextCallback),
  clCreateContextFromType: probe(
    create('cl_context', properties('cl_context_properties'), deviceType, contextCallback),
  ),
  clRetainContext: act(context),
  clReleaseContext: act(context),
  clGetContextInfo: query('cl_context_info', context),
  clSetContextDestructorCallback: act(context, callback(context)),

  clCreateCommandQueue: create(
    'cl_command_queue',
    context,
    device,
    number('cl_command_queue_properties', 'properties'),
  ),
  clCreateCommandQueueWithProperties: create(
    'cl_command_queue',
    context,
    device,
    properties('cl_queue_properties'),
  ),
  clSetDefaultDeviceCommandQueue: act(context, device, queue),
  clSetCommandQueueProperty: define(
    { kind: 'numbers' },
    queue,
    number('cl_command_queue_properties', 'properties'),
    plain('flag', 'enable'),
    out('cl_command_queue_properties', 'old_properties'),
  ),
  clRetainCommandQueue: act(queue),
  clReleaseCommandQueue: act(queue),
  clGetCommandQueueInfo: query('cl_command_queue_info', queue),
  clFlush: act(queue),
  clFinish: act(queue),

  clCreateBuffer: create('cl_mem', context, memFlags, size('size'), hostPtr),
  clCreateBufferWithProperties: create(
    'cl_mem',
    context,
    properties('cl_mem_properties'),
    memFlags,
    size('size'),
    hostPtr,
  ),
  clCreateSubBuffer: create(
    'cl_mem',
    buffer,
    memFlags,
    number('cl_buffer_create_type', 'buffer_create_type'),
    struct('cl_buffer_region', 'buffer_create_info'),
  ),
  clRetainMemObject: act(memobj),
  clReleaseMemObject: act(memobj),
  clGetMemObjectInfo: query('cl_mem_info', memobj),
  clSetMemObjectDestructorCallback: act(memobj, callback(memobj)),
  clEnqueueReadBuffer: enqueue(buffer, blocking, ...span, pointer('ptr')),
  clEnqueueWriteBuffer: enqueue(buffer, blocking, ...span, constPointer('ptr')),
  clEnqueueReadBufferRect: enqueue(buffer, blocking, ...hostRect, pointer('ptr')),
  clEnqueueWriteBufferRect: enqueue(buffer, blocking, ...hostRect, constPointer('ptr')),
  clEnqueueCopyBuffer: enqueue(
    mem('src_buffer'),
    mem('dst_buffer'),
    size('src_offset'),
    size('dst_offset'),
    size('size'),
  ),
  clEnqueueCopyBufferRect: enqueue(
    mem('src_buffer'),
    mem('dst_buffer'),
    ...copyBox,
    size('src_row_pitch'),
    size('src_slice_pitch'),
    size('dst_row_pitch'),
    size('dst_slice_pitch'),
  ),
  clEnqueueFillBuffer: enqueue(buffer, pattern, ...span),
  clEnqueueMigrateMemObjects: enqueue(list('cl_mem', 'mem_objects'), migrationFlags),
  clEnqueueMapBuffer: define(
    { kind: 'mapping' },
    queue,
    buffer,
    blocking,
    mapFlags,
    ...span,
    waitList,
    eventOut,
  ),
  clEnqueueUnmapMemObject: enqueue(memobj, pointer('mapped_ptr')),

  clCreateImage: create('cl_mem', context, memFlags, imageFormat, imageDesc, hostPtr),
  clCreateImageWithProperties: create(
    'cl_mem',
    context,
    properties('cl_mem_properties'),
    memFlags,
    imageFormat,
    imageDesc,
    hostPtr,
  ),
  clCreateImage2D: create(
    'cl_mem',
    context,
    memFlags,
    imageFormat,
    size('width'),
    size('height'),
    size('row_pitch'),
    hostPtr,
  ),
  clCreateImage3D: create(
    'cl_mem',
    context,
    memFlags,
    imageFormat,
    size('width'),
    size('height'),
    size('depth'),
    ...pitches,
    hostPtr,
  ),
  clGetSupportedImageFormats: probe(
    enumerate(
      'cl_image_format',
      'image_formats',
      context,
      memFlags,
      number('cl_mem_object_type', 'image_type'),
    ),
  ),
  clGetImageInfo: query('cl_image_info', image),
  clEnqueueReadImage: enqueue(image, blocking, ...box, ...pitches, pointer('ptr')),
  clEnqueueWriteImage: enqueue(image, blocking, ...box, ...pitches, constPointer('ptr')),
  clEnqueueFillImage: enqueue(image, plain('color', 'fill_color'), ...box),
  clEnqueueCopyImage: enqueue(mem('src_image'), mem('dst_image'), ...copyBox),
  clEnqueueCopyImageToBuffer: enqueue(
    mem('src_image'),
    mem('dst_buffer'),
    triple('src_origin'),
    triple('region'),
    size('dst_offset'),
  ),
  clEnqueueCopyBufferToImage: enqueue(
    mem('src_buffer'),
    mem('dst_image'),
    size('src_offset'),
    triple('dst_origin'),
    triple('region'),
  ),
  clEnqueueMapImage: define(
    { kind: 'mapping' },
    queue,
    image,
    blocking,
    mapFlags,
    ...box,
    out('size_t', 'image_row_pitch'),
    out('size_t', 'image_slice_pitch'),
    waitList,
    eventOut,
  ),
  clCreateSampler: create(
    'cl_sampler',
    context,
    plain('flag', 'normalized_coords'),
    number('cl_addressing_mode', 'addressing_mode'),
    number('cl_filter_mode', 'filter_mode'),
  ),
  clCreateSamplerWithProperties: create('cl_sampler', context, properties('cl_sampler_properties')),
  clRetainSampler: act(sampler),
  clReleaseSampler: act(sampler),
  clGetSamplerInfo: query('cl_sampler_info', sampler),

  clSVMAlloc: define(
    { kind: 'pointer' },
    context,
    number('cl_svm_mem_flags', 'flags'),
    size('size'),
    number('cl_uint', 'alignment'),
  ),
  clSVMFree: define({ kind: 'void' }, context, svmPtr),
  clEnqueueSVMFree: enqueue(list('void*', 'svm_pointers'), callback(queue, list('void*', 'svm_pointers'))),
  clEnqueueSVMMemcpy: enqueue(blocking, pointer('dst_ptr'), constPointer('src_ptr'), size('size')),
  clEnqueueSVMMemFill: enqueue(svmPtr, pattern, size('size')),
  clEnqueueSVMMap: enqueue(blocking, mapFlags, svmPtr, size('size')),
  clEnqueueSVMUnmap: enqueue(svmPtr),
  clEnqueueSVMMigrateMem: enqueue(
    list('const void*', 'svm_pointers'),
    { kind: 'sizes', length: 'list', name: 'sizes' },
    migrationFlags,
  ),

  clCreateProgramWithSource: create('cl_program', context, plain('sources', 'strings')),
  clCreateProgramWithBinary: probe(create('cl_program', context, devices, plain('binaries', 'binaries'))),
  clCreateProgramWithBuiltInKernels: create('cl_program', context, devices, plain('string', 'kernel_names')),
  clRetainProgram: act(program),
  clReleaseProgram: act(program),
  clBuildProgram: act(program, devices, options, callback(program)),
  clCompileProgram: act(
    program,
    devices,
    options,
    list('cl_program', 'input_headers'),
    plain('strings', 'header_include_names'),
    callback(program),
  ),
  clLinkProgram: create(
    'cl_program',
    context,
    devices,
    options,
    list('cl_program', 'input_programs'),
    callback(program),
  ),
  clSetProgramReleaseCallback: act(program, callback(program)),
  clUnloadCompiler: act(),
  clUnloadPlatformCompiler: act(platform),
  clGetProgramInfo: query('cl_program_info', program),
  clGetProgramBuildInfo: query('cl_program_build_info', program, device),

  clCreateKernel: create('cl_kernel', program, plain('string', 'kernel_name')),
  clCreateKernelsInProgram: enumerate('cl_kernel', 'kernels', program),
  clCloneKernel: create('cl_kernel', kernel),
  clRetainKernel: act(kernel),
  clReleaseKernel: act(kernel),
  clSetKernelArg: act(kernel, argIndex, plain('argument', 'arg_value')),
  clSetKernelArgSVMPointer: act(kernel, argIndex, constPointer('arg_value')),
  clSetKernelExecInfo: act(kernel, number('cl_kernel_exec_info', 'param_name'), {
    kind: 'words',
    type: 'void*',
    name: 'param_value',
  }),
  clGetKernelInfo: query('cl_kernel_info', kernel),
  clGetKernelArgInfo: query('cl_kernel_arg_info', kernel, argIndex),
  clGetKernelWorkGroupInfo: query('cl_kernel_work_group_info', kernel, device),
  clGetKernelSubGroupInfo: probe(
    define(
      { kind: 'info' },
      kernel,
      device,
      number('cl_kernel_sub_group_info', 'param_name'),
      { kind: 'words', type: 'size_t', name: 'input_value' },
      infoOut,
    ),
  ),
  clEnqueueNDRangeKernel: enqueue(
    kernel,
    plain('dimensions', 'work_dim'),
    workSizes('global_work_offset'),
    workSizes('global_work_size'),
    workSizes('local_work_size'),
  ),
  clEnqueueTask: enqueue(kernel),

  clWaitForEvents: act(list('cl_event', 'event_list')),
  clGetEventInfo: query('cl_event_info', event),
  clGetEventProfilingInfo: query('cl_profiling_info', event),
  clCreateUserEvent: create('cl_event', context),
  clSetUserEventStatus: act(event, number('cl_int', 'execution_status')),
  clSetEventCallback: act(
    event,
    number('cl_int', 'command_exec_callback_type'),
    callback(event, number('cl_int', 'event_command_status')),
  ),
  clRetainEvent: act(event),
  clReleaseEvent: act(event),
  clEnqueueMarkerWithWaitList: enqueue(),
  clEnqueueBarrierWithWaitList: enqueue(),
  clEnqueueMarker: define({ kind: 'event' }, queue, eventOut),
  clEnqueueBarrier: act(queue),
  clEnqueueWaitForEvents: act(queue, list('cl_event', 'event_list')),

  clCreatePipe: refuse(
    'pipes',
    create(
      'cl_mem',
      context,
      memFlags,
      number('cl_uint', 'pipe_packet_size'),
      number('cl_uint', 'pipe_max_packets'),
      properties('cl_pipe_properties'),
    ),
  ),
  clGetPipeInfo: refuse('pipes', query('cl_pipe_info', mem('pipe'))),
  clCreateProgramWithIL: refuse('SPIR-V', create('cl_program', context, constPointer('il'), size('length'))),
  clSetProgramSpecializationConstant: refuse(
    'SPIR-V',
    act(program, number('cl_uint', 'spec_id'), size('spec_size'), constPointer('spec_value')),
  ),
  clEnqueueNativeKernel: refuse(
    'native kernels',
    enqueue(
      pointer('user_func', 'void (*)(void*)'),
      pointer('args'),
      size('cb_args'),
      list('cl_mem', 'mem_list'),
      pointer('args_mem_loc', 'const void**'),
    ),
  ),
  clCreateFromGLBuffer: refuse(
    'graphics interop',
    create('cl_mem', context, memFlags, number('cl_GLuint', 'bufobj')),
  ),
  clCreateFromGLRenderbuffer: refuse(
    'graphics interop',
    create('cl_mem', context, memFlags, number('cl_GLuint', 'renderbuffer')),
  ),
  clCreateFromGLTexture: refuse('graphics interop', create('cl_mem', ...glTexture)),
  clCreateFromGLTexture2D: refuse('graphics interop', create('cl_mem', ...glTexture)),
  clCreateFromGLTexture3D: refuse('graphics interop', create('cl_mem', ...glTexture)),
  clGetGLObjectInfo: refuse(
    'graphics interop',
    define(
      { kind: 'numbers' },
      memobj,
      out('cl_gl_object_type', 'gl_object_type'),
      out('cl_GLuint', 'gl_object_name'),
    ),
  ),
  clGetGLTextureInfo: refuse('graphics interop', query('cl_gl_texture_info', memobj)),
  clEnqueueAcquireGLObjects: refuse('graphics interop', enqueue(list('cl_mem', 'mem_objects'))),
  clEnqueueReleaseGLObjects: refuse('graphics interop', enqueue(list('cl_mem', 'mem_objects'))),
} as const satisfies Record<string, ApiFunction>;
