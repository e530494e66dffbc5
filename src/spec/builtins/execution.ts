// Built-ins that involve other work-items: ids, barriers, fences, atomics, collectives and device-side enqueue.

import { type Family, FLOATS, type Version, words } from './family.ts';

const WORDS = ['int', 'uint'];
const WIDE_INTEGERS = [...WORDS, 'long', 'ulong'];
const WIDE_NUMBERS = [...WIDE_INTEGERS, ...FLOATS];

function from(since: Version) {
  return (names: string, signatures: string | string[], types?: string[]): Family => ({
    names: words(names),
    signatures: [signatures].flat(),
    types,
    since,
  });
}

const always = from(100);
const modern = from(200);

const WORK_ITEMS = [
  always('get_work_dim', 'uint()'),
  always(
    'get_global_size get_global_id get_local_size get_local_id get_num_groups get_group_id get_global_offset',
    'size_t(uint dimindx)',
  ),
  modern('get_enqueued_local_size', 'size_t(uint dimindx)'),
  modern('get_global_linear_id get_local_linear_id', 'size_t()'),
  modern(
    `get_sub_group_size get_max_sub_group_size get_num_sub_groups get_enqueued_num_sub_groups get_sub_group_id
     get_sub_group_local_id`,
    'uint()',
  ),
];

const BARRIERS = [
  always('barrier mem_fence read_mem_fence write_mem_fence', 'void(cl_mem_fence_flags flags)'),
  modern('work_group_barrier sub_group_barrier', [
    'void(cl_mem_fence_flags flags)',
    'void(cl_mem_fence_flags flags, memory_scope scope)',
  ]),
  modern('atomic_work_item_fence', 'void(cl_mem_fence_flags flags, memory_order order, memory_scope scope)'),
];

function legacyAtomics(operations: string, operands: string, extraTypes: string[] = []): Family[] {
  const signatures = ['global', 'local'].map((space) => `gentype(volatile ${space} gentype *p${operands})`);
  return [
    always(operations.replace(/\w+/g, 'atomic_$&'), signatures, [...WORDS, ...extraTypes]),
    always(operations.replace(/\w+/g, 'atom_$&'), signatures, WIDE_INTEGERS),
  ];
}

/** The plain form, and the `_explicit` one with and without a scope. */
function atomics(
  names: string,
  signature: string,
  types?: string[],
  orders = 'memory_order order',
): Family[] {
  const explicit = [orders, `${orders}, memory_scope scope`].map((rest) =>
    signature.replace(')', `, ${rest})`),
  );
  return [modern(names, signature, types), modern(names.replace(/\w+/g, '$&_explicit'), explicit, types)];
}

const OBJECT = 'volatile atomic_gentype *object';

const ATOMICS = [
  ...legacyAtomics('add sub min max and or xor', ', gentype val'),
  ...legacyAtomics('xchg', ', gentype val', ['float']),
  ...legacyAtomics('inc dec', ''),
  ...legacyAtomics('cmpxchg', ', gentype cmp, gentype val'),
  modern('atomic_init', `void(${OBJECT}, gentype value)`, WIDE_NUMBERS),
  ...atomics('atomic_store', `void(${OBJECT}, gentype desired)`, WIDE_NUMBERS),
  ...atomics('atomic_load', `gentype(${OBJECT})`, WIDE_NUMBERS),
  ...atomics('atomic_exchange', `gentype(${OBJECT}, gentype desired)`, WIDE_NUMBERS),
  ...atomics(
    'atomic_compare_exchange_strong atomic_compare_exchange_weak',
    `bool(${OBJECT}, gentype *expected, gentype desired)`,
    WIDE_NUMBERS,
    'memory_order success, memory_order failure',
  ),
  ...atomics(
    'add sub or xor and min max'.replace(/\w+/g, 'atomic_fetch_$&'),
    `gentype(${OBJECT}, gentype operand)`,
    WIDE_INTEGERS,
  ),
  ...atomics('atomic_flag_test_and_set', 'bool(volatile atomic_flag *object)'),
  ...atomics('atomic_flag_clear', 'void(volatile atomic_flag *object)'),
];

const COLLECTIVES = [
  modern('work_group_all work_group_any sub_group_all sub_group_any', 'int(int predicate)'),
  modern(
    'work_group_broadcast',
    [
      'gentype(gentype a, size_t local_id)',
      'gentype(gentype a, size_t local_id_x, size_t local_id_y)',
      'gentype(gentype a, size_t local_id_x, size_t local_id_y, size_t local_id_z)',
    ],
    WIDE_NUMBERS,
  ),
  modern('sub_group_broadcast', 'gentype(gentype x, uint sub_group_local_id)', WIDE_NUMBERS),
  modern(
    'reduce scan_exclusive scan_inclusive'
      .replace(/\w+/g, '$&_add $&_min $&_max')
      .replace(/\w+/g, 'work_group_$& sub_group_$&'),
    'gentype(gentype x)',
    WIDE_NUMBERS,
  ),
];

function ndrange(name: string, size: string): Family {
  const [offset, global, local] = words('global_work_offset global_work_size local_work_size').map(
    (parameter) => size + parameter,
  );
  return modern(name, [
    `ndrange_t(${global})`,
    `ndrange_t(${global}, ${local})`,
    `ndrange_t(${offset}, ${global}, ${local})`,
  ]);
}

const LAUNCH = 'queue_t queue, kernel_enqueue_flags_t flags, ndrange_t ndrange';
const EVENTS = 'uint num_events_in_wait_list, const clk_event_t *event_wait_list, clk_event_t *event_ret';
const BLOCKS = ['void (^block)(void)', 'void (^block)(local void *, ...), uint size0, ...'];

const WITH_BLOCKS = [
  modern(
    'enqueue_kernel',
    BLOCKS.flatMap((block) => [`int(${LAUNCH}, ${block})`, `int(${LAUNCH}, ${EVENTS}, ${block})`]),
  ),
  modern('get_kernel_work_group_size get_kernel_preferred_work_group_size_multiple', `uint(${BLOCKS[0]})`),
  modern(
    'get_kernel_sub_group_count_for_ndrange get_kernel_max_sub_group_size_for_ndrange',
    `uint(ndrange_t ndrange, ${BLOCKS[0]})`,
  ),
];

const DEVICE_ENQUEUE = [
  ...WITH_BLOCKS.map((family): Family => ({ ...family, special: true })),
  modern('enqueue_marker', `int(queue_t queue, ${EVENTS})`),
  modern('get_default_queue', 'queue_t()'),
  ndrange('ndrange_1D', 'size_t '),
  ndrange('ndrange_2D', 'const private size_t *'),
  ndrange('ndrange_3D', 'const private size_t *'),
  modern('create_user_event', 'clk_event_t()'),
  modern('retain_event release_event', 'void(clk_event_t event)'),
  modern('is_valid_event', 'bool(clk_event_t event)'),
  modern('set_user_event_status', 'void(clk_event_t event, int status)'),
  modern(
    'capture_event_profiling_info',
    'void(clk_event_t event, clk_profiling_info name, global void *value)',
  ),
];

export const EXECUTION: readonly Family[] = [
  ...WORK_ITEMS,
  ...BARRIERS,
  ...ATOMICS,
  ...COLLECTIVES,
  ...DEVICE_ENQUEUE,
];
