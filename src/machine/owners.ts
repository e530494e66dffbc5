// Races in global memory where nothing can order two work-items, as in most kernels. Then any two that touch one
// granule race if either writes, so it is enough to know who came first. That takes a quarter of the memory of stamps.

import { MARK, OWNER, PAGE, STAMP } from '../compiler/layout.ts';
import { type Access, requireOrder } from './races.ts';
import type { Shadow } from './shadow.ts';

/** False if the access is to leave no mark, because an earlier reader's is there. */
export function checkOwner(access: Access, shadow: Shadow, granule: number): boolean {
  const { group, site, who } = access;
  const cell = shadow.cellOf(granule) >> 2;
  const { words, bytes } = group.heap;
  const [owner, own] = [words[cell], group.ownerWord(who - 1)];
  const writes = site.kind === 'write';
  if (owner === 0 || writes) words[cell] = own;
  if (owner === 0 || (owner ^ own) >>> 0 < OWNER.phases) return true;

  const [readMark, writeMark] = [
    bytes[shadow.markAt(granule, 'read')],
    bytes[shadow.markAt(granule, 'write')],
  ];
  const otherReader = shadow.markAt(granule, 'read') + PAGE.otherReaders;
  const written = writeMark !== 0 && writeMark !== MARK.undefined;
  if (written) report(access, owner, 'write', shadow.siteOf('write', writeMark).mark);
  else if (writes) report(access, owner, 'read', readMark | (bytes[otherReader] << STAMP.otherMarkShift));
  if (!written && !writes) {
    words[cell] |= OWNER.shared;
    bytes[otherReader] = site.mark;
  }
  return writes || readMark === 0;
}

/** Makes the stamp that the owner's access would have left. */
function report(access: Access, owner: number, kind: 'read' | 'write', marks: number): void {
  const { group } = access;
  const { groupVolume, timeSpan } = group.launch;
  const index = Math.floor((owner & ~OWNER.shared) / OWNER.phases) - 1;
  const number = Math.floor(index / groupVolume);
  const barriersSince = (group.time - owner) & (OWNER.phases - 1);
  const time = number === group.number ? group.time - barriersSince : number * timeSpan + 1;
  const who = (index % groupVolume) + 1;
  const shared = owner < 0 ? STAMP.shared : 0;
  const elsewhere = shared && group.size === 1 ? STAMP.manyGroups : 0;
  requireOrder(access, time | elsewhere, (who << STAMP.itemShift) | shared | marks, kind);
}
