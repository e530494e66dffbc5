// The import `service`: all that emitted code asks of the machine, apart from locating an access.

import { PRINTF_SLOT, type Service, SPACE_CODES } from '../compiler/kernel.ts';
import { CONTROL } from '../compiler/layout.ts';
import { scalarOf } from '../compiler/lower/values.ts';
import { lanesOf, type Type, UINT } from '../compiler/types.ts';
import { unreachable } from '../spec/unreachable.ts';
import { taintOfTerm } from './bit-terms.ts';
import { readScalar } from './collectives.ts';
import { enqueueKernel, enqueueMarker, eventCall, kernelQuery } from './enqueue.ts';
import type { FaultDetail } from './fault.ts';
import { spacesOf } from './meetings.ts';
import { notePixel } from './pixels.ts';
import { format, type PrintfArgument } from './printf.ts';
import type { GroupState } from './state.ts';
import { reportUndefined } from './taints.ts';
import { earlierValue, noteChange, reportSpin } from './waits.ts';

/** What following an atomic or a fence costs, so that an endless loop of them meets the limit in time. */
const ORDERING_STEPS = 30;

export function serve(
  group: GroupState,
  service: Service,
  a: number,
  b: number,
  c: number,
  d: number,
): number {
  const { launch } = group;
  const { location } = service;
  switch (service.kind) {
    case 'undefined-use':
      reportUndefined(group, group.item, a, service.use, location);
      return 0;
    case 'undefined-bits':
      return taintOfTerm(group, service.term);
    case 'stray-pointer':
      launch.pointers.noteStray(a, b, c);
      return 0;
    case 'find-pointer':
      return launch.pointers.find(a >>> 0, b, service.space)?.handle ?? 0;
    case 'keep-tag':
      launch.pointers.keepTag(group.heap.data.getInt32(a, true), a, service.tag, b);
      return 0;
    case 'recall-tag':
      return launch.pointers.recallTag(group.heap.data.getInt32(a, true), a, service.tag);
    case 'space-of':
      return SPACE_CODES[launch.views.at(a)?.space ?? 'global'];
    case 'misaligned':
      if (a !== 0) return report(group, service, [a]);
      group.report('loosely-aligned', service.location.line, service.location, group.item, () => ({
        kind: 'loosely-aligned',
        align: service.align,
        name: launch.views.at(b)?.name ?? null,
      }));
      return 0;
    case 'member-overrun':
    case 'row-overrun':
    case 'dangling':
    case 'image-fault':
    case 'atomic-order':
    case 'misuse':
      return report(group, service, [a, b, c, d]);
    case 'pixel':
      notePixel(group, service, a, [b, c, d]);
      return 0;
    case 'atomic':
      group.penalty += ORDERING_STEPS;
      launch.ordering!.atomic(group, a, { order: b, scope: c, wrote: d !== 0, replaces: service.replaces });
      return 0;
    case 'step':
      return launch.options.stepLog?.serve(group, service, a, b, c, d) ?? a;
    case 'atomic-change':
      noteChange(group, a, b, c);
      return 0;
    case 'earlier-value':
      return earlierValue(group, service.access, a, b, c !== 0);
    case 'would-spin':
      reportSpin(group, service.spin, group.item);
      return 0;
    case 'fence':
      group.penalty += ORDERING_STEPS;
      launch.ordering!.fence(group, spacesOf(group, a), b, c);
      return 0;
    case 'printf':
      return print(group, service);
    case 'enqueue-kernel':
      return enqueueKernel(group, service, a, b, c);
    case 'enqueue-marker':
      return enqueueMarker(group, service, a);
    case 'event':
      return eventCall(group, service, [a, b, c, d]);
    case 'kernel-query':
      return kernelQuery(group, service, a);
    default:
      return unreachable(service);
  }
}

/** A fault that emitted code has found by itself. */
type Found = Service & { kind: FaultDetail['kind'] };

function report(group: GroupState, fault: Found, args: number[]): number {
  const { kind, location } = fault;
  group.report(kind, location.line, location, group.item, () => describe(group, fault, args));
  return 0;
}

function describe({ launch }: GroupState, fault: Found, [first, ...at]: number[]): FaultDetail {
  switch (fault.kind) {
    case 'member-overrun':
      return { ...fault, offset: first, objectSize: fault.size };
    case 'row-overrun':
      return { ...fault, index: first };
    case 'misaligned':
      return { ...fault, excess: first };
    case 'dangling':
    case 'misuse':
      return fault;
    case 'image-fault': {
      const view = launch.views.at(first)!;
      return { ...fault, element: view.element(0, 1), layout: view.image!, at };
    }
    case 'atomic-order':
      return { ...fault, order: first };
    default:
      return unreachable(fault);
  }
}

const UTF8 = new TextDecoder();

function print(group: GroupState, service: Service & { kind: 'printf' }): number {
  const args = service.args.map((type, i) => printfArgument(group, type, CONTROL.staging + i * PRINTF_SLOT));
  const bytes = Uint8Array.from(format(service.format, args), (character) => character.charCodeAt(0));
  group.launch.options.services.print(UTF8.decode(bytes));
  return 0;
}

function printfArgument({ heap, launch }: GroupState, type: Type, at: number): PrintfArgument {
  if (type.kind !== 'pointer') {
    const scalar = scalarOf(type);
    const lanes = Array.from({ length: lanesOf(type) }, (_, i) =>
      readScalar(heap.data, at + i * scalar.size, scalar),
    );
    return { lanes, type: scalar };
  }
  const offset = heap.words[at >> 2];
  const view = launch.views.at(heap.words[(at >> 2) + 1]);
  const readable = view?.extent && !view.extent.gone && offset >= 0;
  const bytes = readable ? heap.bytes.subarray(view.data + offset, view.data + view.size) : null;
  const text = (): string => {
    const end = bytes?.indexOf(0) ?? 0;
    return bytes
      ? Array.from(end < 0 ? bytes : bytes.subarray(0, end), (byte) => String.fromCharCode(byte)).join('')
      : '(null)';
  };
  return { lanes: [(view?.address ?? 0) + offset], type: UINT, text };
}
