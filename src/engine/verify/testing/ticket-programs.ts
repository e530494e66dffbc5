// Small random kernels in which three contenders, work-items or whole groups, take tickets and act on them.

import fc from 'fast-check';

const BARRIERS = [
  '',
  'barrier(CLK_LOCAL_MEM_FENCE);',
  'barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);',
];
const FENCE = 'atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device);';

const action = fc.record({
  when: fc.constantFrom('true', 'ticket == 0', 'ticket == 1', 'ticket == 2', 'ticket == 2', 'ticket == 2'),
  code: fc.constantFrom(
    'cells[4 + ticket] = ticket + 5;',
    'cells[4 + ticket] += 2;',
    'cells[4 + ticket] = cells[1];',
    'cells[4 + ticket] = cells[3];',
    'cells[4 + ticket] = cells[1] + cells[2] + cells[3];',
    'cells[4 + ticket] = cells[4];',
    'cells[4 + ticket] = scratch[0];',
    'cells[4 + ticket] = mine;',
    'cells[7] = 1;',
    'cells[3] = 9;',
    'scratch[0] = ticket;',
    'scratch[1] = ticket;',
    'atomic_inc(cells + 7);',
    'atomic_xchg(cells, 0);',
    'cells[0] = 0;',
  ),
});

export const ticketPrograms = fc.record({
  shape: fc.constantFrom('one group', 'lone work-items', 'lone work-items', 'groups', 'groups', 'queue'),
  prepares: fc.constantFrom('', 'cells[1 + me] = me + 1;', 'cells[1 + me] = me + 1;'),
  order: fc.constantFrom('relaxed', 'release', 'acq_rel', 'acq_rel', 'acq_rel'),
  fences: fc.tuple(fc.constantFrom('', '', FENCE), fc.constantFrom('', '', FENCE)),
  barriers: fc.tuple(fc.constantFrom(...BARRIERS), fc.constantFrom(...BARRIERS)),
  /** Of two work-items in a group, the one that acts. In the first group it also touches local memory late. */
  actor: fc.nat(1),
  lingers: fc.constantFrom('', '', 'cells[7] = scratch[1];'),
  actions: fc.array(action, { minLength: 1, maxLength: 2 }),
});

type Sample = typeof ticketPrograms extends fc.Arbitrary<infer Value> ? Value : never;

/** With `named`, each work-item ends by using its id to no effect, so that no two are ever in the same state. */
export function writeTickets(sample: Sample, named: boolean) {
  const { shape, prepares, order, fences, barriers, actor, lingers, actions } = sample;
  const take = `atomic_fetch_add_explicit((global atomic_int *)cells, 1, memory_order_${order}, memory_scope_device)`;
  // A queue whose counter is reset never runs dry.
  const finite = actions.filter(({ code }) => shape !== 'queue' || !/ 0\)?;$/.test(code));
  const acts = finite.map(({ when, code }) => `if (${when}) ${code}`).join('\n');
  const ofItems = `${prepares} ${barriers[0]} ${fences[0]}\nint ticket = ${take}; ${fences[1]} ${barriers[1]}\n${acts}`;
  const body = {
    'one group': ofItems,
    'lone work-items': ofItems,
    queue: `${prepares}\nfor (int ticket; (ticket = ${take}) < 3; ) { ${acts} }`,
    groups: `if (lid == 1) { ${prepares} } ${barriers[0]}
      if (lid == 1 && me == 0) { ${lingers} }
      if (lid == 0) { ${fences[0]} told = ${take}; ${fences[1]} if (told == 1 && ${actor}) scratch[1] = 0; }
      ${barriers[1] || BARRIERS[1]}
      int ticket = told;
      if (lid == ${actor}) { ${acts} }`,
  }[shape];
  const [global, local] = { 'one group': [3, 3], 'lone work-items': [3, 1], queue: [2, 1], groups: [6, 2] }[
    shape
  ];
  const kernels = `kernel void sample(global int *cells) {
    local int told, scratch[2], names[3];
    const int lid = get_local_id(0), me = ${shape === 'one group' ? 'lid' : 'get_group_id(0)'}, mine = me / 2;
    if (lid == 0) scratch[0] = scratch[1] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    ${body}
    ${named ? 'names[lid] = get_global_id(0);' : ''}
  }`;
  return { kernels, global, local: `[${local}]` };
}
