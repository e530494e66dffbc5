import { expect, test } from 'vitest';
import { errorsIn, runBody } from './testing/errors.ts';

const BARRIER = 'barrier(CLK_LOCAL_MEM_FENCE);';

test('WG-1: every work-item must reach the same barrier', () => {
  expect(errorsIn(`if (lid > 5) return;\n${BARRIER}`)).toEqual(['WG-1 2']);
  expect(errorsIn(`if (lid < 4) ${BARRIER}\nelse ${BARRIER}`)).toEqual(['WG-1 1 2']);
  expect(errorsIn(`for (int i = 0; i < lid; i++) ${BARRIER}`)).toEqual(['WG-1 1']);
  expect(errorsIn(`if (group == 1) return;\n${BARRIER}`, { groups: 2 })).toEqual([]);
});

test('WG-1: on the same iteration, with the same flags', () => {
  expect(errorsIn(`for (int i = 0; i < 2; i++) if (i == lid % 2) ${BARRIER}`)).toEqual(['WG-1 1']);
  expect(errorsIn(`for (int i = 0; i < 4; i++) if (i % 2) ${BARRIER}`)).toEqual([]);
  expect(errorsIn('barrier(lid ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);')).toEqual(['WG-1 1']);
});

test('a divergence says who waits and who does not come', () => {
  expect(runBody(`if (lid > 5) return; ${BARRIER}`).findings[0].message).toBe(
    "work-item 0 of 'k' waits at this barrier, but work-item 6 of the same work-group finishes without reaching it",
  );
});

test('a work-item keeps its values across barriers in called functions', () => {
  const declarations = `int rotate(local int *tile, int x) {
    int lid = get_local_id(0); tile[lid] = x; ${BARRIER} x = tile[(lid + 1) % 8]; ${BARRIER} return x; }`;
  const body = `int own[2] = { lid, 100 }; long x = lid;
    for (int i = 0; i < 3; i++) x = rotate(tile, x); data[gid] = own[1] * own[0] + x + rotate(tile, 0);`;
  const { data, errors } = runBody(body, { declarations, itemOrder: 3, slice: 2 });
  expect(errors).toEqual([]);
  expect(data.slice(0, 8)).toEqual([3, 104, 205, 306, 407, 500, 601, 702]);
});

test('collectives combine the values of a work-group or sub-group', () => {
  const values = (call: string) =>
    runBody(`data[gid] = ${call};`, { itemOrder: 'backward', subGroupSize: 3 }).data.slice(0, 8);
  expect(values('work_group_scan_exclusive_add(lid)')).toEqual([0, 0, 1, 3, 6, 10, 15, 21]);
  expect(values('work_group_scan_inclusive_max(lid % 3 * 1.5f)')).toEqual([0, 1, 3, 3, 3, 3, 3, 3]);
  expect(values('work_group_scan_exclusive_min(lid)').slice(0, 2)).toEqual([2 ** 31 - 1, 0]);
  expect(values('work_group_reduce_add((long)lid << 32) >> 32')).toEqual(Array(8).fill(28));
  expect(values('work_group_broadcast(lid * 2, 5)')).toEqual(Array(8).fill(10));
  expect(values('2 * work_group_any(lid == 3) + work_group_all(lid)')).toEqual(Array(8).fill(2));
  expect(values('sub_group_reduce_add(lid)')).toEqual([3, 3, 3, 12, 12, 12, 13, 13]);
  expect(values('sub_group_broadcast(lid, 1) * 10 + get_sub_group_size()')).toEqual([
    13, 13, 13, 43, 43, 43, 72, 72,
  ]);
});

test('WG-4, SG-2: a collective needs its whole group, and only that', () => {
  expect(errorsIn('if (lid) data[gid] = work_group_reduce_add(1);')).toEqual(['WG-4 1']);
  expect(errorsIn('if (lid < 4) sub_group_barrier(CLK_LOCAL_MEM_FENCE);')).toEqual([]);
  expect(errorsIn('if (lid < 3) sub_group_barrier(CLK_LOCAL_MEM_FENCE);')).toEqual(['SG-2 1']);
});
