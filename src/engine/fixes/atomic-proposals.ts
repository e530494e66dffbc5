// Edits of a kernel whose atomics or fences promise too little: a wider scope, or an order that publishes.

import type { Location } from '../../trace/location.ts';
import type { Proposals, Sources } from './proposal.ts';
import type { Edit, Source } from './source.ts';
import type { Span } from './statements.ts';

const NARROW_SCOPE = /^memory_scope_(work_group|sub_group|work_item)$/;

/** Each covers the functions that hold the two accesses, since a release is useless without its acquire. */
export function* atomicProposals(locations: Location[], sources: Sources): Proposals {
  const kernels = locations.filter(({ file, line }) => sources(file).isKernelAt(line));
  const [first] = kernels;
  if (!first) return;
  const source = sources(first.file).kernelAt(first.line);
  const onLines = kernels
    .filter(({ file }) => file === first.file)
    .map(({ line }) => source.around(source.offsetOf(line)));
  const [statements, functions] = [0, -1].map((index) => [
    ...new Set(onLines.flatMap((around) => around.at(index) ?? [])),
  ]);

  for (const spans of [statements, functions]) {
    const edits = spans.flatMap((span) => widened(source, span));
    if (edits.length > 0) yield { title: `Use memory_scope_device on ${linesOf(source, edits)}`, edits };
  }
  const edits = functions.flatMap((span) => strengthened(source, span));
  if (edits.length > 0)
    yield { title: `Release and acquire, not relaxed, on ${linesOf(source, edits)}`, edits };
}

function widened(source: Source, within: Span): Edit[] {
  return source
    .callsIn(within, 'atomic_\\w+')
    .flatMap(({ args }) => args.filter((argument) => NARROW_SCOPE.test(source.textOf(argument))))
    .map((scope) => source.replace(scope, 'memory_scope_device'));
}

function strengthened(source: Source, within: Span): Edit[] {
  return source.callsIn(within, 'atomic_\\w+_explicit').flatMap(({ name, args }) => {
    const order = args.find((argument) => source.textOf(argument).startsWith('memory_order_'));
    if (!order || source.textOf(order) !== 'memory_order_relaxed') return [];
    const needed = name.includes('load') ? 'acquire' : /store|clear/.test(name) ? 'release' : 'acq_rel';
    return source.replace(order, `memory_order_${needed}`);
  });
}

function linesOf(source: Source, edits: Edit[]): string {
  const lines = [...new Set(edits.map(({ start }) => source.lines.lineAt(start)))].sort((a, b) => a - b);
  return `line${lines.length > 1 ? 's' : ''} ${new Intl.ListFormat('en-GB').format(lines.map(String))}`;
}
