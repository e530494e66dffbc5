// What the editor says about each host function. Kept apart from the table, so that a run never loads it.

import type { ApiFunction } from './parameters.ts';
import { API, API_NAMES, type ApiName, type SupportedName } from './index.ts';

export interface ApiDoc {
  summary: string;
  /** Ids from docs/rules.md. */
  rules: string[];
}

const SUPPORTED: Record<SupportedName, [summary: string, ...rules: string[]]> = {
  clGetPlatformIDs: ['Lists the platforms. Syncpoint has one.'],
  clGetPlatformInfo: ['Asks the platform for its name, version or extensions.'],
  clGetDeviceIDs: ["Lists the platform's devices of a type, or fails with CL_DEVICE_NOT_FOUND."],
  clGetDeviceInfo: [
    'Asks a device for one of its limits or optional features.',
    'QUEUE-4',
    'DEV-5',
    'OPEN-22',
  ],
  clCreateSubDevices: [
    'Splits a device. The simulated devices offer no partition type, so this gives CL_INVALID_VALUE.',
  ],
  clRetainDevice: ['Does nothing for a root device, and every simulated device is one.'],
  clReleaseDevice: ['Does nothing for a root device, and every simulated device is one.'],
  clGetDeviceAndHostTimer: [
    "Reads the device's clock and the host's at one moment, in simulated nanoseconds.",
    'OPEN-22',
  ],
  clGetHostTimer: ["Reads the host's clock, in simulated nanoseconds.", 'OPEN-22'],
  clGetExtensionFunctionAddress: [
    "Looks up an extension's function. The platform has none, so the answer is NULL.",
  ],
  clGetExtensionFunctionAddressForPlatform: [
    "Looks up an extension's function. The platform has none, so the answer is NULL.",
  ],
  clCreateContext: [
    'Makes a context over some devices. Buffers and events belong to it, and all of its queues can use them.',
    'SHARE-1',
  ],
  clCreateContextFromType: ['Makes a context over every device of a type.', 'SHARE-1'],
  clRetainContext: ['Takes one more reference to a context.', 'LIFE-2'],
  clReleaseContext: [
    'Gives up a reference. The context lasts while any of its objects does; deleting it may end unfinished commands.',
    'LIFE-4',
  ],
  clGetContextInfo: ['Asks a context for its devices, properties or reference count.'],
  clSetContextDestructorCallback: [
    'Registers a function to run when the context is deleted. The newest runs first.',
    'CB-4',
  ],
  clCreateCommandQueue: [
    'Makes a host queue, in-order unless CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE is given. Two queues are never ordered with each other by themselves.',
    'QUEUE-1',
    'QUEUE-2',
    'QUEUE-3',
  ],
  clCreateCommandQueueWithProperties: [
    'Makes a host queue or, with CL_QUEUE_ON_DEVICE, a queue that kernels enqueue to. CL_QUEUE_SIZE counts bytes.',
    'QUEUE-1',
    'QUEUE-4',
    'DEV-2',
    'DEV-3',
    'DEV-5',
  ],
  clSetDefaultDeviceCommandQueue: ['Changes the queue that get_default_queue() gives to kernels.', 'DEV-3'],
  clSetCommandQueueProperty: [
    "OpenCL 1.0's way to change a queue. It can turn profiling on or off; a change of order gives CL_INVALID_OPERATION.",
  ],
  clRetainCommandQueue: ['Takes one more reference to a queue.', 'LIFE-2'],
  clReleaseCommandQueue: [
    'Flushes the queue and gives up a reference. It does not wait for the commands.',
    'FLUSH-3',
    'LIFE-1',
  ],
  clGetCommandQueueInfo: ['Asks a queue for its context, device, properties or size.'],
  clFlush: [
    'Makes sure that the commands now in the queue reach the device. It waits for nothing and orders no memory.',
    'FLUSH-1',
    'FLUSH-5',
    'DEV-4',
  ],
  clFinish: [
    'Flushes the queue and blocks until its commands, with their children, are complete. It covers no other queue and no callback.',
    'FIN-1',
    'FIN-2',
    'DEV-10',
  ],
  clCreateBuffer: [
    'Makes a buffer of `size` bytes. Its contents are undefined unless a host pointer supplies them.',
    'XFER-6',
    'HPTR-1',
    'BUF-1',
    'OPEN-10',
  ],
  clCreateBufferWithProperties: [
    'clCreateBuffer with a property list, which must be empty.',
    'XFER-6',
    'HPTR-1',
    'BUF-1',
  ],
  clCreateSubBuffer: [
    'Makes a window on a buffer, starting at a multiple of 128 bytes. Unordered commands may write windows that do not overlap.',
    'SUB-1',
    'SUB-2',
  ],
  clRetainMemObject: ['Takes one more reference to a buffer or image.', 'LIFE-2'],
  clReleaseMemObject: [
    'Gives up a reference. Enqueued commands keep the memory alive, but a kernel argument alone does not.',
    'LIFE-1',
    'LIFE-2',
    'LIFE-3',
  ],
  clGetMemObjectInfo: ['Asks a buffer or image for its size, flags, parent or map count.'],
  clSetMemObjectDestructorCallback: [
    'Registers a function to run when the memory is really deleted, after which its host array is free. The newest runs first.',
    'LIFE-3',
  ],
  clEnqueueReadBuffer: [
    'Copies bytes from a buffer to the host. Unless it blocks, leave the destination alone until you have waited for it.',
    'XFER-1',
    'XFER-3',
    'XFER-4',
    'FLUSH-2',
  ],
  clEnqueueWriteBuffer: [
    'Copies bytes from the host to a buffer. Unless it blocks, keep the source unchanged until you have waited for it.',
    'XFER-2',
    'XFER-3',
    'XFER-5',
    'FLUSH-2',
  ],
  clEnqueueReadBufferRect: [
    'Reads a 2D or 3D box of a buffer. The first coordinate counts bytes, and a pitch of 0 means tightly packed.',
    'XFER-1',
    'XFER-4',
  ],
  clEnqueueWriteBufferRect: [
    'Writes a 2D or 3D box of a buffer. The first coordinate counts bytes, and a pitch of 0 means tightly packed.',
    'XFER-2',
    'XFER-5',
  ],
  clEnqueueCopyBuffer: [
    'Copies bytes between buffers, or within one if the two ranges do not overlap. It never blocks.',
    'XFER-6',
    'XFER-7',
  ],
  clEnqueueCopyBufferRect: ['Copies a 2D or 3D box between buffers. It never blocks.', 'XFER-6', 'XFER-7'],
  clEnqueueFillBuffer: [
    'Repeats a pattern of 1, 2, 4 and so on up to 128 bytes over a range. The pattern is copied during the call.',
    'XFER-6',
  ],
  clEnqueueMigrateMemObjects: [
    "Moves memory to the queue's device, or to the host, ahead of its use. Correctness never needs it.",
    'SHARE-1',
  ],
  clEnqueueMapBuffer: [
    'Gives the host a pointer to a range of a buffer. The pointer comes at once, but its contents only when the command completes.',
    'MAP-1',
    'MAP-2',
    'MAP-3',
    'MAP-5',
    'MAP-6',
  ],
  clEnqueueUnmapMemObject: [
    "Ends a mapping. The pointer is dead at once; the host's stores reach the buffer when this command completes.",
    'MAP-2',
    'MAP-4',
  ],
  clCreateImage: ["Makes an image of any type, possibly over a buffer's bytes.", 'XFER-6', 'HPTR-1'],
  clCreateImageWithProperties: [
    'clCreateImage with a property list, which must be empty.',
    'XFER-6',
    'HPTR-1',
  ],
  clCreateImage2D: ["OpenCL 1.1's way to make a 2D image.", 'XFER-6', 'HPTR-1'],
  clCreateImage3D: ["OpenCL 1.1's way to make a 3D image.", 'XFER-6', 'HPTR-1'],
  clGetSupportedImageFormats: ['Lists the pairs of channel order and channel type that images may have.'],
  clGetImageInfo: ['Asks an image for its format, dimensions or pitches.'],
  clEnqueueReadImage: [
    'Copies a box of pixels to the host. Pitches are in bytes, and 0 means tightly packed.',
    'XFER-1',
    'XFER-4',
  ],
  clEnqueueWriteImage: [
    'Copies a box of pixels from the host. Pitches are in bytes, and 0 means tightly packed.',
    'XFER-2',
    'XFER-5',
  ],
  clEnqueueFillImage: [
    'Sets a box of pixels to a colour: four floats, or four integers for an integer format.',
    'XFER-6',
  ],
  clEnqueueCopyImage: ['Copies a box of pixels between images of one format.', 'XFER-7'],
  clEnqueueCopyImageToBuffer: ['Copies a box of pixels into a buffer, tightly packed.', 'XFER-6'],
  clEnqueueCopyBufferToImage: [
    'Copies tightly packed pixels from a buffer into a box of an image.',
    'XFER-6',
  ],
  clEnqueueMapImage: [
    'Gives the host a pointer to a box of pixels, with the pitches to step through it.',
    'MAP-1',
    'MAP-2',
    'MAP-5',
  ],
  clCreateSampler: ['Makes a sampler, which tells a kernel how to address and filter an image.'],
  clCreateSamplerWithProperties: [
    'Makes a sampler. By default it is normalized, clamps and takes the nearest pixel.',
  ],
  clRetainSampler: ['Takes one more reference to a sampler.', 'LIFE-2'],
  clReleaseSampler: ['Gives up a reference to a sampler.', 'LIFE-2'],
  clGetSamplerInfo: ['Asks a sampler for its modes.'],
  clSVMAlloc: [
    'Allocates coarse-grained shared virtual memory: one address for host and kernels, which the host may use only while it is mapped.',
    'SVM-1',
    'OPEN-10',
  ],
  clSVMFree: ['Frees SVM at once, even under a command that still needs it.', 'SVM-4'],
  clEnqueueSVMFree: [
    'Frees SVM as a command, after its prerequisites. A callback, if given, does the freeing instead.',
    'SVM-4',
  ],
  clEnqueueSVMMemcpy: [
    'Copies bytes between SVM and host memory in any combination. It needs no mapping.',
    'SVM-1',
    'FLUSH-2',
  ],
  clEnqueueSVMMemFill: ['Repeats a pattern over a range of SVM.', 'SVM-1', 'XFER-6'],
  clEnqueueSVMMap: [
    "Lets the host use a range of SVM, from this command's completion until the unmap is enqueued.",
    'SVM-1',
    'MAP-2',
  ],
  clEnqueueSVMUnmap: ['Hands mapped SVM back to the device.', 'SVM-1', 'MAP-4'],
  clEnqueueSVMMigrateMem: ["Moves SVM to the queue's device, or to the host, ahead of its use.", 'SHARE-1'],
  clCreateProgramWithSource: ['Makes a program from OpenCL C text. Build it before taking kernels from it.'],
  clCreateProgramWithBinary: [
    "Makes a program from what CL_PROGRAM_BINARIES gave. Another platform's binary gives CL_INVALID_BINARY.",
  ],
  clCreateProgramWithBuiltInKernels: [
    'The simulated devices have no built-in kernels, so this gives CL_INVALID_VALUE.',
  ],
  clRetainProgram: ['Takes one more reference to a program.', 'LIFE-2'],
  clReleaseProgram: ['Gives up a reference. Its kernels keep the program alive.', 'LIFE-1'],
  clBuildProgram: [
    'Compiles and links a program. Device-side enqueue needs the option -cl-std=CL2.0 or later.',
    'DEV-1',
  ],
  clCompileProgram: ['Compiles a program for clLinkProgram, with other programs as named headers.'],
  clLinkProgram: ['Links compiled programs into a new executable or, with -create-library, a library.'],
  clSetProgramReleaseCallback: [
    'Belongs to program-scope destructors, which the devices lack: it gives CL_INVALID_OPERATION.',
  ],
  clUnloadCompiler: ['A hint that no more builds will come. It has no effect.'],
  clUnloadPlatformCompiler: ['A hint that no more builds will come. It has no effect.'],
  clGetProgramInfo: ['Asks a program for its source, binaries, devices or kernel names.'],
  clGetProgramBuildInfo: ["Asks for the status, options or log of a program's last build."],
  clCreateKernel: [
    'Makes a kernel object, with no arguments set, for one kernel function of a built program.',
  ],
  clCreateKernelsInProgram: ['Makes a kernel object for every kernel function of a built program.'],
  clCloneKernel: ['Copies a kernel object with its arguments, so that a callback can have its own.', 'ARG-2'],
  clRetainKernel: ['Takes one more reference to a kernel object.', 'LIFE-2'],
  clReleaseKernel: ['Gives up a reference. Enqueued launches still run.', 'LIFE-1'],
  clSetKernelArg: [
    'Sets an argument for later launches: a buffer, image, sampler, device queue, value or size of local memory. Launches already enqueued keep theirs.',
    'ARG-1',
    'ARG-2',
    'LIFE-2',
  ],
  clSetKernelArgSVMPointer: [
    'Sets a pointer argument to any address within an SVM allocation.',
    'ARG-1',
    'SVM-1',
  ],
  clSetKernelExecInfo: ['Declares the SVM that a kernel reaches only through stored pointers.', 'SVM-4'],
  clGetKernelInfo: ["Asks a kernel object for its function's name, attributes or number of arguments."],
  clGetKernelArgInfo: [
    "Asks for a kernel parameter's name, type or qualifiers. It needs the build option -cl-kernel-arg-info.",
  ],
  clGetKernelWorkGroupInfo: [
    "Asks how large a kernel's work-groups may be, and how much local memory it uses.",
    'OPEN-15',
  ],
  clGetKernelSubGroupInfo: ['Asks how a work-group of some size is split into sub-groups.', 'SG-1'],
  clEnqueueNDRangeKernel: [
    'Launches a kernel over a grid of work-items, with its arguments as they are now. A null local size leaves the work-group size to the driver.',
    'ARG-1',
    'STATE-3',
    'MARK-6',
    'OPEN-15',
  ],
  clEnqueueTask: ['Launches a kernel as a single work-item.', 'ARG-1', 'STATE-3'],
  clWaitForEvents: [
    'Flushes the queues of the listed events and blocks until each is complete. It does not flush the queues that they depend on.',
    'WAIT-1',
    'WAIT-2',
    'AMB-3',
  ],
  clGetEventInfo: [
    'Asks an event for its status, command type or queue. It neither flushes nor synchronizes, even when it says CL_COMPLETE.',
    'STATE-2',
    'POLL-1',
    'FLUSH-4',
  ],
  clGetEventProfilingInfo: [
    "Reads one of a completed command's five timestamps. Its queue needs CL_QUEUE_PROFILING_ENABLE.",
    'PROF-1',
    'PROF-2',
  ],
  clCreateUserEvent: [
    'Makes an event that the host completes, to hold back the commands that list it.',
    'USER-1',
    'USER-3',
  ],
  clSetUserEventStatus: [
    'Completes a user event, or fails it and its waiters with a negative code. The waiters still need a flush.',
    'USER-1',
    'USER-2',
    'ERR-1',
  ],
  clSetEventCallback: [
    'Registers a function for when an event reaches a status. It runs like another thread, must not block, and flushes nothing.',
    'CB-1',
    'CB-2',
    'CB-3',
    'CB-4',
    'CB-5',
  ],
  clRetainEvent: ['Takes one more reference to an event.', 'LIFE-2'],
  clReleaseEvent: [
    'Gives up a reference. The command still runs, and its callbacks still fire.',
    'LIFE-1',
    'USER-3',
  ],
  clEnqueueMarkerWithWaitList: [
    'Makes an event for the listed events or, with no list, for all earlier commands of the queue. It holds no later command back.',
    'MARK-1',
    'MARK-2',
    'MARK-5',
  ],
  clEnqueueBarrierWithWaitList: [
    'Waits like a marker, and holds back every later command of this queue. It does not block the host or flush.',
    'MARK-3',
    'MARK-5',
  ],
  clEnqueueMarker: ["OpenCL 1.1's marker for all earlier commands of the queue.", 'MARK-4', 'MARK-2'],
  clEnqueueBarrier: [
    "OpenCL 1.1's barrier between all earlier and all later commands of the queue.",
    'MARK-4',
    'MARK-5',
  ],
  clEnqueueWaitForEvents: [
    "OpenCL 1.1's barrier on a list of events. Despite its name, the host does not wait.",
    'MARK-4',
    'MARK-5',
  ],
};

function describe(name: ApiName): ApiDoc {
  const { refused }: ApiFunction = API[name];
  if (refused) return { summary: `Always fails: Syncpoint does not support ${refused}.`, rules: [] };
  const [summary, ...rules] = SUPPORTED[name as SupportedName];
  return { summary, rules };
}

export const API_DOCS = Object.fromEntries(API_NAMES.map((name) => [name, describe(name)])) as Record<
  ApiName,
  ApiDoc
>;
