// The work-item functions, as reads of the launch, the group and the table of work-items.

import { GROUP, ITEM, LAUNCH } from '../layout.ts';
import { type Expr, INPUT } from './ir.ts';
import { add, apply, field, int, select } from './operations.ts';

const ofLaunch = (offset: number) => (dimension: number) => field(INPUT.launch, offset + 4 * dimension);
const ofGroup = (offset: number) => (dimension: number) => field(INPUT.group, offset + 4 * dimension);
const localId = (dimension: number): Expr => field(INPUT.item, ITEM.localId + 2 * dimension, 'i32.load16_u');
const globalId = (dimension: number): Expr =>
  add(ofGroup(GROUP.firstGlobalId)(dimension), localId(dimension));
const product = (size: (dimension: number) => Expr): Expr =>
  apply('mul', apply('mul', size(0), size(1)), size(2));

// OpenCL C 1.2, 6.12.1. Asking about a dimension that the launch lacks is legal: ids are 0 there and sizes are 1.
const BY_DIMENSION: Record<string, { read: (dimension: number) => Expr; pastLast: number }> = {
  get_global_id: { read: globalId, pastLast: 0 },
  get_local_id: { read: localId, pastLast: 0 },
  get_group_id: { read: ofGroup(GROUP.id), pastLast: 0 },
  get_global_offset: { read: ofLaunch(LAUNCH.globalOffset), pastLast: 0 },
  get_global_size: { read: ofLaunch(LAUNCH.globalSize), pastLast: 1 },
  get_local_size: { read: ofGroup(GROUP.localSize), pastLast: 1 },
  get_enqueued_local_size: { read: ofLaunch(LAUNCH.enqueuedLocalSize), pastLast: 1 },
  get_num_groups: { read: ofLaunch(LAUNCH.groupCount), pastLast: 1 },
};

/** Their sum is `get_global_id(0)`. */
export const GLOBAL_ID_TERMS = [ofGroup(GROUP.firstGlobalId)(0), localId(0)];
export const LINEAR_LOCAL_ID = field(INPUT.item, ITEM.linearId, 'i32.load16_u');
const subGroupSize = field(INPUT.launch, LAUNCH.subGroupSize);
const groupSize = product(ofGroup(GROUP.localSize));
const enqueuedGroupSize = product(ofLaunch(LAUNCH.enqueuedLocalSize));
const subGroupLocalId = apply('rem_u', LINEAR_LOCAL_ID, subGroupSize);
const subGroupsIn = (size: Expr): Expr => apply('div_u', add(add(size, subGroupSize), -1), subGroupSize);
const least = (a: Expr, b: Expr): Expr => select(apply('lt_u', a, b), a, b);

const SCALAR: Record<string, Expr> = {
  get_work_dim: field(INPUT.launch, LAUNCH.dimensions),
  get_local_linear_id: LINEAR_LOCAL_ID,
  get_global_linear_id: [2, 1, 0].reduce<Expr>((outer, dimension) => {
    const id = apply('sub', globalId(dimension), ofLaunch(LAUNCH.globalOffset)(dimension));
    return add(apply('mul', outer, ofLaunch(LAUNCH.globalSize)(dimension)), id);
  }, int(0)),
  get_sub_group_id: apply('div_u', LINEAR_LOCAL_ID, subGroupSize),
  get_sub_group_local_id: subGroupLocalId,
  get_sub_group_size: least(
    subGroupSize,
    apply('sub', groupSize, apply('sub', LINEAR_LOCAL_ID, subGroupLocalId)),
  ),
  get_max_sub_group_size: subGroupSize,
  get_num_sub_groups: subGroupsIn(groupSize),
  get_enqueued_num_sub_groups: subGroupsIn(enqueuedGroupSize),
};

/** Null if `name` is no work-item function. */
export function workItemQuery(name: string, dimension: Expr): Expr | null {
  const query = BY_DIMENSION[name];
  if (!query) return SCALAR[name] ?? null;
  return [2, 1, 0].reduce<Expr>(
    (rest, candidate) => select(apply('eq', dimension, candidate), query.read(candidate), rest),
    int(query.pastLast),
  );
}
