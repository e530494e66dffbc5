// What the editor says about each built-in. The compiler never imports this file.

/** Keys are names, or stems as `stemOf` gives them. Names that share a text share a key. */
export const FUNCTION_DOCS: Record<string, string> = {
  get_work_dim: 'The number of dimensions of this launch, from 1 to 3.',
  get_global_size: 'The number of work-items of the launch in one dimension; 1 in a dimension that it lacks.',
  get_global_id:
    "This work-item's position in the whole range, offset included; 0 in a dimension that the launch lacks.",
  get_local_size: 'The number of work-items of this work-group in one dimension.',
  get_enqueued_local_size:
    'The work-group size of the launch. The last group of a non-uniform range is smaller.',
  get_local_id: "This work-item's position within its work-group.",
  get_num_groups: 'The number of work-groups in one dimension.',
  get_group_id: "The position of this work-item's group. Groups run in no promised order.",
  get_global_offset: 'The offset that the launch adds to every global id.',
  get_global_linear_id: 'The global id as one number, dimension 0 fastest, without the offset.',
  get_local_linear_id: 'The local id as one number, dimension 0 fastest.',
  get_sub_group_size:
    'The number of work-items of this sub-group. The last of a work-group may be smaller than the rest.',
  get_max_sub_group_size: 'The size of the largest sub-group of this launch.',
  get_num_sub_groups: 'The number of sub-groups of this work-group.',
  get_enqueued_num_sub_groups: 'The number of sub-groups of a full-sized work-group.',
  get_sub_group_id: "The position of this work-item's sub-group within its work-group.",
  get_sub_group_local_id: "This work-item's position within its sub-group.",

  'barrier work_group_barrier':
    'Waits until every work-item of the group has reached this same call. It orders only the kinds of memory that `flags` names, and never another group.',
  sub_group_barrier:
    'Waits until every work-item of the sub-group has reached this same call. It orders nothing outside the sub-group.',
  mem_fence:
    'An acquire and release fence of work-group scope. It waits for nobody, and orders memory only together with an atomic.',
  read_mem_fence: 'An acquire fence of work-group scope. It waits for nobody.',
  write_mem_fence: 'A release fence of work-group scope. It waits for nobody.',
  atomic_work_item_fence:
    'A fence of the given order and scope. A release fence pairs with an acquire fence only through an atomic store and a load that reads it.',

  'atomic_add atomic_sub atomic_and atomic_or atomic_xor atomic_min atomic_max':
    'Combines `*p` with `val` in one indivisible step and returns the old value. It is relaxed: it publishes no other data.',
  'atomic_inc atomic_dec':
    'Changes `*p` by one in one indivisible step and returns the old value. It is relaxed: it publishes no other data.',
  atomic_xchg:
    'Stores `val` and returns the old value, in one step. It is relaxed, so a lock made of it alone protects nothing.',
  atomic_cmpxchg:
    'Stores `val` if `*p` equals `cmp`, and returns the old value. It is relaxed, so a lock made of it alone protects nothing.',
  atomic_init: 'Gives an atomic its first value. This is a plain write, which can race.',
  atomic_store:
    'Stores atomically. A release store publishes earlier writes to an acquire load that reads it.',
  atomic_load:
    'Loads atomically. An acquire load sees what was published by the release store that it reads.',
  atomic_exchange: 'Stores `desired` and returns the old value, in one step.',
  atomic_compare_exchange_strong:
    'Stores `desired` and returns true if the atomic equals `*expected`; otherwise copies its value to `*expected`.',
  atomic_compare_exchange_weak:
    'Like the strong form, but may fail although the values are equal, so it belongs in a loop.',
  'atomic_fetch_add atomic_fetch_sub atomic_fetch_and atomic_fetch_or atomic_fetch_xor atomic_fetch_min atomic_fetch_max':
    'Combines the atomic with `operand` in one step and returns the old value.',
  atomic_flag_test_and_set: 'Sets the flag and returns whether it was set before, in one step.',
  atomic_flag_clear: 'Clears the flag atomically.',

  group_all: 'Nonzero if `predicate` is nonzero in every work-item.',
  group_any: 'Nonzero if `predicate` is nonzero in some work-item.',
  group_broadcast: 'The value that the work-item with the given id passed.',
  group_reduce: 'The sum, minimum or maximum of the values of all work-items.',
  group_scan_inclusive: 'The sum, minimum or maximum over this work-item and those before it.',
  group_scan_exclusive: 'The sum, minimum or maximum over the work-items before this one.',

  enqueue_kernel:
    'Enqueues a block as a child kernel and returns at once. The enqueue can be refused, and only the result says so: compare it with CLK_SUCCESS.',
  enqueue_marker:
    'Makes an event that completes after those listed. It holds nothing back and does not wait.',
  get_default_queue: "The device's default queue, or CLK_NULL_QUEUE if the host has made none.",
  'ndrange_1D ndrange_2D ndrange_3D':
    'The range of a child kernel. With three arguments, the offset comes first.',
  get_kernel_work_group_size: 'The largest work-group that can run the block.',
  get_kernel_preferred_work_group_size_multiple:
    'Work-groups of a multiple of this size suit the block best.',
  get_kernel_sub_group_count_for_ndrange:
    'The number of sub-groups in each work-group if the block ran over `ndrange`.',
  get_kernel_max_sub_group_size_for_ndrange:
    'The size of the largest sub-group if the block ran over `ndrange`.',
  create_user_event: 'Makes a device event that stays submitted until `set_user_event_status` is called.',
  set_user_event_status: 'Completes a user event with CL_COMPLETE, or fails it with a negative value.',
  retain_event: 'Adds a reference to a device event.',
  release_event: "Drops a reference to a device event. Unreleased events use up the device's limited supply.",
  is_valid_event: 'Whether `event` is a live device event.',
  capture_event_profiling_info:
    'Once the child is complete, stores two 64-bit durations in nanoseconds: its own, and with its descendants.',

  'async_work_group_copy async_work_group_strided_copy':
    'Starts a copy between local and global memory. The whole group must call it with the same arguments, and then `wait_group_events`. It includes no barrier for its source.',
  wait_group_events: 'Waits for async copies. The whole group must call it with the same events.',
  prefetch: 'A hint that global memory will be read soon. It changes no result.',
  vload: 'Reads a vector of n elements from `p + offset * n`, which need only be aligned for one element.',
  vstore: 'Writes a vector of n elements to `p + offset * n`, which need only be aligned for one element.',
  vload_half: 'Reads halves as floats. `vloada_half3` steps by four elements.',
  vstore_half:
    'Rounds to halves, to nearest even unless the name says otherwise, and writes them. `vstorea_half3` steps by four elements.',
  'to_global to_local to_private':
    'The same pointer in the named address space, or NULL if it points into another.',
  get_fence: 'The fence flag that covers the memory which `ptr` points into.',
  printf:
    "Prints to the host's output. `%v4hlf` prints a float4. The order among work-items is not promised.",

  read_image:
    'The colour at a coordinate, addressed and filtered as the sampler says. Without a sampler the coordinate must be inside the image.',
  write_image:
    "Converts a colour to the image's format and stores it. The coordinate must be inside the image.",
  'get_image_width get_image_height get_image_depth': "The image's size in one dimension, in elements.",
  get_image_dim: "The image's sizes as a vector.",
  get_image_array_size: 'The number of images in the array.',
  get_image_channel_order: "The image's channel order, such as CLK_RGBA.",
  get_image_channel_data_type: "The type of the image's channels, such as CLK_UNORM_INT8.",

  convert:
    'Converts each element. `_sat` clamps to the range of the result. `_rte`, `_rtz`, `_rtp` and `_rtn` round to nearest even, toward zero, up and down; the default is `_rtz` to integers and `_rte` to floats.',
  as: 'The same bits as another type of the same size.',

  'sin cos tan': 'The circular function of `x`, in radians.',
  'sinpi cospi tanpi': 'The circular function of π times `x`.',
  sincos: 'The sine of `x`. Stores the cosine in `*cosval`.',
  'asin acos atan': 'The inverse circular function, in radians.',
  'asinpi acospi atanpi': 'The inverse circular function, divided by π.',
  atan2: 'The angle of the point (x, y), from -π to π.',
  atan2pi: 'The angle of the point (x, y), divided by π.',
  'sinh cosh tanh': 'The hyperbolic function of `x`.',
  'asinh acosh atanh': 'The inverse hyperbolic function of `x`.',
  'exp exp2 exp10': 'The base (e, 2 or 10) raised to `x`.',
  expm1: 'eˣ - 1, accurate also near 0.',
  'log log2 log10': 'The logarithm of `x` (to base e, 2 or 10).',
  log1p: 'ln(1 + x), accurate also near 0.',
  'pow pown': '`x` raised to `y`.',
  powr: '`x` raised to `y`, for x ≥ 0.',
  rootn: 'The `y`-th root of `x`.',
  sqrt: 'The square root.',
  rsqrt: 'One over the square root.',
  cbrt: 'The cube root.',
  hypot: '√(x² + y²), without overflow on the way.',
  erf: 'The error function.',
  erfc: '1 - erf(x), accurate also for large `x`.',
  tgamma: 'The gamma function.',
  lgamma: 'The natural logarithm of |Γ(x)|.',
  lgamma_r: 'The natural logarithm of |Γ(x)|. Stores the sign of Γ(x) in `*signp`.',
  ceil: 'Rounds up to a whole number.',
  floor: 'Rounds down to a whole number.',
  trunc: 'Rounds toward zero to a whole number.',
  rint: 'Rounds to the nearest whole number, ties to even.',
  round: 'Rounds to the nearest whole number, ties away from zero.',
  fract: 'x - floor(x), always below 1. Stores floor(x) in `*iptr`.',
  modf: 'The fraction of `x`, with its sign. Stores trunc(x) in `*iptr`.',
  fabs: 'The absolute value of a floating-point number.',
  copysign: '`x` with the sign of `y`.',
  fdim: 'x - y if that is positive, otherwise 0.',
  'fmax fmin': 'The greater or lesser of the two. If one is NaN, the other.',
  'maxmag minmag': 'Whichever has the greater or lesser absolute value.',
  fma: 'a * b + c, rounded once.',
  mad: 'a * b + c. Devices differ in how exactly they compute it.',
  fmod: 'x - y * trunc(x / y), exactly.',
  remainder: 'x - y * n, where n is the integer nearest to x / y.',
  remquo: 'The same as `remainder`. Stores the sign and the low seven bits of the quotient in `*quo`.',
  frexp: 'The significand of `x`, from 0.5 to below 1. Stores its power of two in `*exponent`.',
  ldexp: '`x` times 2 to the `k`.',
  'ilogb logb': 'The binary exponent of `x`.',
  nan: 'A quiet NaN.',
  nextafter: 'The next number after `x` in the direction of `y`.',
  native:
    "The function named after the prefix, with an accuracy that each device chooses. Syncpoint's is the full one.",
  half: "The function named after the prefix, accurate to at least 10 bits. Syncpoint's has full accuracy.",

  abs: 'The absolute value of an integer, as an unsigned one. For floats, use `fabs`.',
  abs_diff: '|x - y| without overflow, as an unsigned integer.',
  'add_sat sub_sat': "The sum or difference, clamped to the type's range.",
  hadd: '(x + y) >> 1 without overflow.',
  rhadd: '(x + y + 1) >> 1 without overflow.',
  mul_hi: 'The upper half of the full product.',
  mad_hi: 'mul_hi(a, b) + c.',
  mad_sat: "a * b + c, clamped to the type's range.",
  mul24: 'x * y. Devices differ unless both fit in 24 bits.',
  mad24: 'a * b + c. Devices differ unless `a` and `b` fit in 24 bits.',
  clz: 'The number of zero bits above the highest one.',
  ctz: 'The number of zero bits below the lowest one.',
  popcount: 'The number of one bits.',
  rotate: 'Rotates the bits of `x` left by `y`.',
  upsample: 'An integer of twice the size, with `hi` above `lo`.',

  'max min': 'The greater or lesser of the two. Both need the same type.',
  clamp: '`x`, kept between `minval` and `maxval`.',
  degrees: 'Radians to degrees.',
  radians: 'Degrees to radians.',
  sign: '1 or -1 by the sign of `x`; 0 for zero and NaN.',
  mix: 'x + (y - x) * a, for `a` from 0 to 1.',
  step: '0 if x < edge, otherwise 1.',
  smoothstep: 'Rises smoothly from 0 at `edge0` to 1 at `edge1`.',
  cross: 'The cross product of the first three elements.',
  dot: 'The dot product.',
  'length fast_length': 'The Euclidean length.',
  'distance fast_distance': 'The length of p0 - p1.',
  'normalize fast_normalize': 'The vector of length 1 in the same direction.',

  'isequal isnotequal isgreater isgreaterequal isless islessequal':
    'Compares as the operator does. True is 1 for scalars and -1 in the lanes of a vector.',
  islessgreater: 'Whether x < y or x > y, which is false for NaN.',
  isordered: 'Whether neither is NaN.',
  isunordered: 'Whether either is NaN.',
  isfinite: 'Whether `x` is neither infinite nor NaN.',
  isinf: 'Whether `x` is infinite, of either sign.',
  isnan: 'Whether `x` is NaN.',
  isnormal: 'Whether `x` is finite, and neither zero nor subnormal.',
  signbit: 'Whether `x` is negative or -0.',
  'any all':
    'Whether the top bit is set in any element, or in all. A scalar comparison gives 1, whose top bit is clear.',
  bitselect: 'Each bit from `b` where `c` has a one, otherwise from `a`.',
  select:
    '`b` where `c` is true, otherwise `a`. For vectors, true means that the top bit of the lane is set.',
  shuffle: 'The elements of `x` that `mask` numbers.',
  shuffle2: 'The elements that `mask` numbers, counting through `x` and then `y`.',
  vec_step: 'The number of elements that a type takes room for: 4 for a vector of three.',
};

/** The first pattern that matches a macro's or an enumerator's name describes it. */
export const CONSTANT_DOCS: [RegExp, string][] = [
  [/^CLK_LOCAL_MEM/, 'Makes a barrier or fence order local memory.'],
  [
    /^CLK_GLOBAL_MEM/,
    'Makes a barrier or fence order global memory. A barrier still waits only for its own group.',
  ],
  [/^CLK_IMAGE_MEM/, 'Makes a barrier or fence order accesses to images.'],
  [/_relaxed$/, 'Indivisible, but orders no other memory.'],
  [/_acquire$/, 'Later accesses see what the release that this reads had published.'],
  [/_release$/, 'Publishes earlier accesses to an acquire that reads this.'],
  [/_acq_rel$/, 'Both acquire and release.'],
  [/_seq_cst$/, 'Acquire and release, in one total order with all other seq_cst operations.'],
  [/^memory_scope_work_item/, 'Covers this work-item alone; only for image fences.'],
  [
    /^memory_scope/,
    'How far an atomic or fence reaches. Two synchronize only if the scope of each covers both.',
  ],
  [/NO_WAIT$/, "The child may start at once, and has no promise of seeing the parent's writes."],
  [/WAIT_KERNEL$/, 'The child starts after every work-item of the parent has ended.'],
  [/WAIT_WORK_GROUP$/, 'The child starts after every work-item of the enqueuing group has ended.'],
  [/^CLK_SUCCESS/, 'The enqueue was accepted.'],
  [
    /^CLK_ENQUEUE_FAILURE/,
    'The enqueue was refused. Test for `!= CLK_SUCCESS`, since -g may give another code.',
  ],
  [
    /^CLK_(INVALID|OUT_OF|DEVICE_QUEUE|EVENT_ALLOC)/,
    'Why an enqueue was refused, given only under -g. The codes are not bit flags.',
  ],
  [/^CLK_NULL/, 'Stands for no queue or no event.'],
  [/^CLK_PROFILING/, 'What `capture_event_profiling_info` is asked for.'],
  [/^CLK_NORMALIZED/, "Whether a sampler's coordinates run from 0 to 1, or count elements."],
  [/^CLK_ADDRESS/, 'What a sampler does with coordinates outside the image.'],
  [/^CLK_FILTER/, 'Whether a sampler takes the nearest element or blends its neighbours.'],
  [/^CLK_.*(NORM|SIGNED|FLOAT)/, 'A channel type of an image.'],
  [/^CLK_/, 'A channel order of an image.'],
  [/^CL_VERSION/, 'A value to compare `__OPENCL_C_VERSION__` with.'],
  [/^CL_/, 'The status of an event.'],
  [/^__OPENCL_C_VERSION__/, 'The language version that -cl-std selects.'],
  [/^__OPENCL_VERSION__/, 'The OpenCL version of the device.'],
  [/^(cl_khr|__opencl_c|__IMAGE|__ENDIAN)/, 'Defined because the device has this feature.'],
  [/^ATOMIC_/, 'Initializes an atomic at program scope.'],
  [/kernel_exec$/, '`kernel`, with hints for the work-group size and the vector type.'],
  [/^M_.*_F$/, 'A mathematical constant, as a float.'],
  [/^M_/, 'A mathematical constant, as a double.'],
  [/^FP_/, 'What `ilogb` gives for zero or NaN.'],
  [/^(FLT|DBL|MAXFLOAT)/, 'A limit of a floating-point type.'],
  [/^(INFINITY|HUGE_VAL)/, 'Positive infinity.'],
  [/^NAN/, 'A quiet NaN.'],
  [/^NULL/, 'The null pointer.'],
  [/^MAX_WORK_DIM/, 'The most dimensions that a range can have.'],
  [/_(MIN|MAX|BIT)$/, 'A limit of an integer type.'],
];
