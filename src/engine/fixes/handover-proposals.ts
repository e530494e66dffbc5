// Edits that hand memory between the host and a device: an unmap ahead of a command, or a host array's transfer.

import type { Finding } from '../../trace/finding.ts';
import { objectName } from '../../trace/query/names.ts';
import type { HostText } from './host-text.ts';
import { moveStatement, type Proposals } from './proposal.ts';
import { beside } from './spot.ts';

const ASSIGNMENT = /([\w$]+(?:(?:\.|->)\w+|\[[^\]]*\])*)\s*=(?!=)/;

/** MAP-5: `user` is enqueued while the mapping is open. */
export function* unmappingSooner(
  host: HostText,
  user: number,
  map: number,
  unmap: number | undefined,
): Proposals {
  const mapping = host.callOf(map);
  if (!mapping?.spot) return;
  const { source, statement, queue } = mapping.spot;
  const assignment = ASSIGNMENT.exec(source.codeOf({ start: statement.start, end: mapping.start }));
  const isSvm = mapping.name === 'clEnqueueSVMMap';
  const operands = isSvm ? [mapping.operand(2)] : [mapping.operand(0), assignment?.[1]];
  const closing = unmap === undefined ? undefined : host.callOf(unmap);
  const remap = source.textOf({ start: statement.start + (assignment?.index ?? 0), end: statement.end });

  for (const spot of host.spotsOf(user).filter((each) => each.source === source)) {
    const neighbour = host.apartFrom(
      { file: source.file, line: source.lines.lineAt(spot.statement.start) },
      mapping,
    );
    if (!neighbour) continue;
    if (closing?.source === source && closing.statement.kind === 'simple' && closing.statement.block)
      yield moveStatement(source, closing.statement, 'before', neighbour);
    if (!operands.every((operand) => operand !== undefined)) continue;
    const unmapping = queue.enqueue(isSvm ? 'SVMUnmap' : 'UnmapMemObject', operands);
    if (unmap === undefined) yield beside({ ...spot, statement: neighbour }, 'before', unmapping);
    if (source.isScript && !isSvm && source.codeOf(statement).startsWith('const')) continue;
    const [before, after] = [beside(spot, 'before', unmapping), beside(spot, 'after', remap)];
    const line = source.lines.lineAt(spot.statement.start);
    if (spot.statement.block)
      yield {
        title: `Unmap before line ${line}, and map again after it`,
        edits: [...before.edits, ...after.edits],
      };
  }
}

/** HPTR-2. A read or write between a buffer and its own array does what a map and an unmap would (HPTR-3). */
export function* refreshing(
  host: HostText,
  { label, locations, hostTime = 0 }: Finding,
  command: number,
): Proposals {
  const { trace } = host;
  const name = label?.split(', ')[0];
  const object = trace.objects.name.findLastIndex((_, row) => objectName(trace, row) === name);
  const created = trace.sites[trace.objects.site[object]];
  if (!name || !created) return;
  const source = host.sources(created.file);
  const constructors = `clCreateBuffer|Buffer|${name.replace(/\W/g, '\\$&')}`;
  const call = source
    .callsAt(created.line, constructors)
    .find((each) => source.codeOf(each).includes('USE_HOST_PTR'));
  if (!call?.args[3]) return;
  const operands = [name, 'CL_TRUE', '0', ...call.args.slice(2, 4).map((span) => source.textOf(span))];

  const spots = host.spotsOf(command);
  const reads = spots.map((spot) =>
    host.before(locations[0], spot, spot.queue.enqueue('ReadBuffer', operands)),
  );
  const writes = spots.map((spot) => beside(spot, 'before', spot.queue.enqueue('WriteBuffer', operands)));
  yield* trace.commands.queued[command] < hostTime ? reads : writes;
}
