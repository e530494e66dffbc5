// Follows calls from the kernels: finds what each can reach and do, and refuses recursion and missing definitions.

import { BUILD_LIMITS } from '../spec/limits.ts';
import type { FunctionFacts, Linkage } from './check/checker.ts';
import type { Diagnostics } from './diagnostics.ts';
import type { Effects, EntryPoint, LinkedProgram } from './program.ts';
import type { FunctionDefinition, Variable } from './tree.ts';
import { alignUp, sizeOf } from './types.ts';

const MEETS = /^(barrier|work_group_|sub_group_|wait_group_events|__async_copy)/;
/** With those that meet, the built-ins whose result or effect depends on the work-group's size. */
const SEES_GROUP = /^get_(local_|group_id|num_groups|enqueued_|\w*sub_group)|mem_fence$/;

interface Summary extends Effects {
  locals: Set<Variable>;
  usesGroupScope: boolean;
  /** Of the longest chain of calls that starts here. */
  depth: number;
}

export function reach(
  kernels: FunctionDefinition[],
  linkage: Linkage,
  uniformGroups: boolean,
  report: Diagnostics,
): Omit<LinkedProgram, 'debug'> {
  const functions = new Map<FunctionDefinition, Summary>();
  const entries = new Set(kernels);
  const path: FunctionDefinition[] = [];

  const visit = (caller: FunctionDefinition): Summary => {
    // A library function has no facts, and needs none.
    const facts = linkage.facts.get(caller);
    const intrinsics = new Set(caller.intrinsics);
    const locals = new Set(caller.variables.filter(({ space }) => space === 'local'));
    let usesGroupScope = facts?.usesGroupScope ?? false;
    let depth = 1;
    path.push(caller);
    for (const callee of caller.callees) {
      const at = facts?.calls.get(callee);
      let summary = functions.get(callee);
      if (at && !summary && path.includes(callee)) {
        const cycle = [...path.slice(path.indexOf(callee)), callee].map(({ name }) => name).join(' -> ');
        report.error(at, `OpenCL C does not allow recursion (${cycle}); use a loop`);
        continue;
      }
      if (at && linkage.facts.get(callee)?.definedAt === null) {
        report.error(at, `'${callee.name}' is declared, but defined nowhere`);
      }
      if (at && path.length + (summary?.depth ?? 1) > BUILD_LIMITS.nesting) {
        report.stop(at, `calls nest deeper than the limit of ${BUILD_LIMITS.nesting}`);
      }
      summary ??= visit(callee);
      if (at) report.countCopies(at, summary.locals.size);
      for (const name of summary.intrinsics) intrinsics.add(name);
      for (const variable of summary.locals) locals.add(variable);
      usesGroupScope ||= summary.usesGroupScope;
      depth = Math.max(depth, summary.depth + 1);
    }
    path.pop();
    for (const block of caller.enqueues) entries.add(block);
    const meets = [...intrinsics].some((name) => MEETS.test(name));
    const enqueues = intrinsics.has('enqueue_kernel') || intrinsics.has('enqueue_marker');
    const summary = { meets, enqueues, intrinsics, locals, usesGroupScope, depth };
    functions.set(caller, summary);
    return summary;
  };

  // `entries` grows as enqueued blocks are found.
  const entryPoints: EntryPoint[] = [];
  for (const entry of entries) {
    const summary = functions.get(entry) ?? visit(entry);
    entryPoints.push(entryPoint(entry, linkage.facts.get(entry)!, summary, uniformGroups));
  }

  const statics = new Set([...functions.keys()].flatMap((reached) => [...reached.statics]));
  for (const variable of statics) {
    for (const { target } of variable.data?.addresses ?? []) statics.add(target);
    const at = linkage.awaited.get(variable);
    if (at && !variable.data) report.error(at, `'${variable.name}' is declared, but defined nowhere`);
  }
  return {
    kernels: entryPoints.slice(0, kernels.length).map(({ info }) => info),
    entryPoints,
    functions,
    statics: [...statics],
  };
}

function entryPoint(
  entry: FunctionDefinition,
  { signature }: FunctionFacts,
  summary: Summary,
  uniformGroups: boolean,
): EntryPoint {
  const locals = [...summary.locals];
  const noticesGroupSize =
    summary.meets ||
    summary.usesGroupScope ||
    locals.length > 0 ||
    signature.parameters.some(
      (parameter) => parameter.kind === 'pointer' && parameter.addressSpace === 'local',
    ) ||
    [...summary.intrinsics].some((name) => SEES_GROUP.test(name));
  const usesSubGroups = [...summary.intrinsics].some((name) => name.includes('sub_group'));
  const asksAboutSubGroups = [...summary.intrinsics].some((name) => /^get_kernel_\w*sub_group/.test(name));
  const localBytes = locals.reduce((end, { type, align }) => alignUp(end, align) + sizeOf(type), 0);
  const { name, location } = entry;
  return {
    function: entry,
    locals,
    info: {
      name,
      location,
      ...signature,
      localBytes,
      uniformGroups,
      noticesGroupSize,
      usesSubGroups,
      asksAboutSubGroups,
    },
  };
}
