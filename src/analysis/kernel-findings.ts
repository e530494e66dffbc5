// Puts what the machine found inside a kernel into words.

import type { AccessKind, Element, KernelFault, UndefinedUse, WorkItemId } from '../machine/fault.ts';
import { ENUMERATORS } from '../spec/builtins/constants.ts';
import { constantName } from '../spec/constants.ts';
import { unreachable } from '../spec/unreachable.ts';
import type { Finding } from '../trace/finding.ts';
import { isSameLine, place, type Location } from '../trace/location.ts';

type Of<Kind> = KernelFault & { kind: Kind };
type Wording = Pick<Finding, 'kind' | 'rule' | 'message' | 'fix'> & {
  severity?: Finding['severity'];
  others?: (Location | null | undefined)[];
};

export function kernelFinding(fault: KernelFault): Finding {
  const { others = [], ...wording } = wordingOf(fault);
  const { location, count, command } = fault;
  const elsewhere = others.filter(
    (other): other is Location => Boolean(other) && !isSameLine(other!, location),
  );
  return {
    severity: 'error',
    ...wording,
    blame: 'program',
    locations: [location, ...elsewhere],
    count,
    commands: [command],
  };
}

function lineFrom(here: Location, there: Location): string {
  if (isSameLine(here, there)) return 'the same line';
  return here.file === there.file ? `line ${there.line}` : place(there);
}

const tuple = (ids: number[]): string => (ids.length === 1 ? `${ids[0]}` : `(${ids.join(', ')})`);
const workItem = ({ global }: WorkItemId): string => `work-item ${tuple(global)}`;
const subject = ({ item, kernel }: KernelFault): string => `${workItem(item)} of '${kernel}'`;

const VERBS: Record<AccessKind, string> = {
  read: 'reads',
  write: 'writes',
  'atomic-read': 'atomically reads',
  'atomic-write': 'atomically updates',
};

const MISUSES: Record<Of<'misuse'>['misuse'], [action: string, fix: string]> = {
  'private-atomic': [
    'uses an atomic function on private memory',
    'use a plain variable, or keep it in local or global memory',
  ],
  'no-fence-flags': [
    'calls atomic_work_item_fence with no flags',
    'name the memory that the fence is to order',
  ],
  'work-item-scope': [
    'uses memory_scope_work_item for more than an image fence',
    'give the scope of those that share the memory, such as memory_scope_work_group',
  ],
  'absent-id': [
    'broadcasts from a local id that lies outside the work-group',
    'keep each id below get_local_size of its dimension',
  ],
  'wrong-space': [
    'casts a generic pointer to an address space that it does not point into',
    'keep it generic, or test it with to_global, to_local or to_private',
  ],
  'zero-stride': ['starts an async copy with a stride of 0', 'give a stride of at least 1'],
};

function objectName({ name, object, space }: Element): string {
  if (space === 'local') return `local '${name}'`;
  return object && object !== name ? `'${name}' (the host's '${object}')` : `'${name}'`;
}

/** `5`, or `[1][2]` in an array of arrays. */
function indexOf({ offset, strides }: Pick<Element, 'offset' | 'strides'>): string {
  const indices = strides.map((stride, i) =>
    Math.floor((i ? modulo(offset, strides[i - 1]) : offset) / stride),
  );
  return indices.length === 1 ? `${indices[0]}` : `[${indices.join('][')}]`;
}

const modulo = (value: number, divisor: number): number => ((value % divisor) + divisor) % divisor;

function elementName(element: Element): string {
  const { offset, accessSize, objectSize, strides } = element;
  if (offset === 0 && accessSize === objectSize) return objectName(element);
  return `${strides.length ? `element ${indexOf(element)}` : `byte ${offset}`} of ${objectName(element)}`;
}

function wordingOf(fault: KernelFault): Wording {
  switch (fault.kind) {
    case 'out-of-bounds':
      return outOfBounds(fault);
    case 'member-overrun':
      return {
        kind: 'out-of-bounds',
        message: `${subject(fault)} uses element ${indexOf(fault)} of the member '${fault.name}', which has ${elementCount(lengthsOf(fault))}`,
        fix: "test the index against the member's length, or make the member larger",
      };
    case 'row-overrun':
      return {
        kind: 'out-of-bounds',
        message: `${subject(fault)} uses element ${fault.index} of a row that has ${elementCount([fault.length])}`,
        fix: "test the index against the row's length, or make the rows longer",
      };
    case 'loosely-aligned':
      return {
        kind: 'portability',
        severity: 'note',
        message: `${subject(fault)} uses a pointer that may be misaligned: its type needs a multiple of ${fault.align} bytes, and ${fault.name ? `'${fault.name}'` : 'the object'} need not start at one`,
        fix: `declare it with __attribute__((aligned(${fault.align}))), or use vloadn or vstoren`,
      };
    case 'misaligned':
      return {
        kind: 'out-of-bounds',
        message: `${subject(fault)} uses a misaligned pointer: its type needs a multiple of ${fault.align} bytes, and it lies ${fault.excess} past one`,
        fix: 'use vloadn or vstoren on a pointer to the smaller type, or pad the data',
      };
    case 'image-fault':
      if (fault.problem === 'outside') return outsideImage(fault);
      return fault.problem === 'mismatch' ? unsuitedToImage(fault) : unsuitedSampler(fault, fault.problem);
    case 'forbidden-access': {
      const flag = fault.access === 'read' ? 'CL_MEM_WRITE_ONLY' : 'CL_MEM_READ_ONLY';
      return {
        kind: 'api-error',
        rule: 'BUF-1',
        message: `${subject(fault)} ${VERBS[fault.access]} ${objectName(fault.element)}, which was created with ${flag}`,
        fix: 'create it with CL_MEM_READ_WRITE: the flag says what kernels may do, not the host',
      };
    }
    case 'freed':
      return {
        kind: 'use-after-release',
        rule: 'SVM-4',
        message: `${subject(fault)} ${VERBS[fault.access]} ${objectName(fault.element)} after it was freed`,
        fix: 'wait for the kernel before clSVMFree, or free with clEnqueueSVMFree after the kernel',
      };
    case 'dangling':
      return {
        kind: 'use-after-release',
        message: `${subject(fault)} ${VERBS[fault.access]} ${fault.name ? `'${fault.name}'` : 'a compound literal'} after the ${fault.scope} that declares it has ${fault.scope === 'block' ? 'ended' : 'returned'}`,
        fix:
          fault.scope === 'block'
            ? 'declare it outside the block, or keep its value and not its address'
            : 'declare it in the caller and pass a pointer to it, or return the value itself',
      };
    case 'unfenced-image':
      return {
        kind: 'work-item-race',
        rule: 'WG-3',
        message: `${subject(fault)} reads a pixel that it has written itself with no image fence between, so it may get the old colour`,
        fix: 'call atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item) after the write',
      };
    case 'race':
      return race(fault);
    case 'overlap':
      return {
        kind: 'work-item-race',
        rule: 'SUB-2',
        message: `'${fault.kernel}' writes '${fault.names[0]}' and uses the same bytes through '${fault.names[1]}' on ${lineFrom(fault.location, fault.otherLocation)}; overlapping memory objects may only be read together`,
        fix: 'pass one memory object and an offset, or sub-buffers that do not overlap',
        others: [fault.otherLocation],
      };
    case 'divergence':
      return divergence(fault);
    case 'undefined':
      return undefinedUse(fault);
    case 'spin':
      return {
        kind: 'forward-progress',
        rule: fault.sameGroup ? 'PROG-2' : 'PROG-1',
        message: `${subject(fault)} loops until another work-item changes ${fault.name ? `'${fault.name}'` : 'memory'}, but nothing promises that any other runs while it waits`,
        fix: 'wait at a barrier within a work-group, and end the kernel and launch another between work-groups',
      };
    case 'atomic-order': {
      const order = Object.entries(ENUMERATORS).find(
        ([name, value]) => name.includes('order') && value === fault.order,
      );
      const role = fault.failure ? 'as its failure order' : 'as its order';
      return {
        kind: 'api-error',
        rule: 'ATOM-7',
        message: `${fault.name} in '${fault.kernel}' cannot have ${order?.[0] ?? fault.order} ${role}`,
        fix: fault.failure
          ? 'a failed compare-exchange only loads: give it relaxed, acquire or seq_cst, no stronger than the success order'
          : 'a store can release and a load can acquire; either can be relaxed or seq_cst',
      };
    }
    case 'unawaited-copy':
      return {
        kind: 'work-item-race',
        rule: 'WG-5',
        message: `work-group ${tuple(fault.item.group)} of '${fault.kernel}' ends while this async copy may still be running`,
        fix: "call wait_group_events on the copy's event before the kernel returns",
      };
    case 'misuse': {
      const [action, fix] = MISUSES[fault.misuse];
      return {
        kind: 'api-error',
        message: `${subject(fault)} ${action}, which OpenCL C leaves undefined`,
        fix,
      };
    }
    case 'early-profile':
      return {
        kind: 'child-race',
        rule: 'DEV-20',
        message: `'${fault.kernel}' reads the times that it asks for on ${lineFrom(fault.location, fault.otherLocation)}, but they are stored only when the child completes, which it cannot wait for`,
        fix: 'read them on the host, or in a child that has the event in its wait list',
        others: [fault.otherLocation],
      };
    case 'absent-source':
      return {
        kind: 'out-of-bounds',
        message: `${fault.name} in '${fault.kernel}' asks for the value of work-item ${fault.source}, but only ${fault.size} take part`,
        fix: 'give it a local id that is less than the size of the group',
      };
    case 'captured-pointer':
      return {
        kind: 'use-after-release',
        rule: 'DEV-17',
        message: `the block that '${fault.kernel}' enqueues captures '${fault.name}', which points to ${fault.space} memory that the child cannot reach`,
        fix: 'capture the values themselves, or keep them in global memory',
      };
    default:
      return unreachable(fault);
  }
}

function lengthsOf({ objectSize, strides }: Pick<Element, 'objectSize' | 'strides'>): number[] {
  return strides.map((stride, i) => (strides[i - 1] ?? objectSize) / stride);
}

const elementCount = (lengths: number[]): string =>
  `${lengths.join(' by ')} element${lengths.join() === '1' ? '' : 's'}`;

function outOfBounds(fault: Of<'out-of-bounds'>): Wording {
  const { element, access, address } = fault;
  const action = `${subject(fault)} ${VERBS[access]}`;
  if (!element) {
    const pointer =
      address < 2 ** 12 ? 'a null pointer' : `0x${address.toString(16)}, an address that lies in no object`;
    const fix = 'give the pointer a buffer or an SVM allocation: host pointers mean nothing on the device';
    return { kind: 'out-of-bounds', message: `${action} through ${pointer}`, fix };
  }
  const { offset, accessSize, objectSize, strides } = element;
  const lengths = lengthsOf(element);
  const whole = accessSize <= (strides.at(-1) ?? 0) && lengths.every(Number.isInteger);
  const size = whole ? elementCount(lengths) : `${objectSize} bytes`;
  const part = whole ? `element ${indexOf(element)}` : `${accessSize} bytes at byte ${offset}`;
  return {
    kind: 'out-of-bounds',
    message: `${action} ${part} of ${objectName(element)}, which has ${size}`,
    fix:
      offset < 0
        ? 'test that the index is not negative'
        : 'test the index against the size, or make the object larger',
  };
}

function outsideImage(fault: Of<'image-fault'>): Wording {
  const { access, at, element, layout } = fault;
  const sizes = [layout.width, layout.height, layout.depth];
  const dimensions = 1 + sizes.findLastIndex((size, i) => i === 0 || size > 1 || at[i] !== 0);
  return {
    kind: 'out-of-bounds',
    message: `${subject(fault)} ${VERBS[access]} pixel ${tuple(at.slice(0, dimensions))} of ${objectName(element)}, whose size is ${sizes.slice(0, dimensions).join(' by ')}`,
    fix: `test the coordinates against the image's size${access === 'read' ? ', or use a sampler that clamps them' : ''}`,
  };
}

function unsuitedToImage(fault: Of<'image-fault'>): Wording {
  const { access, element, layout } = fault;
  const type = constantName('cl_channel_type', layout.channelType);
  const suffix = type.includes('UNSIGNED') ? 'ui' : type.includes('SIGNED') ? 'i' : 'f';
  return {
    kind: 'api-error',
    message: `${subject(fault)} ${VERBS[access]} ${objectName(element)} with a function that is undefined for its channel type, ${type}`,
    fix: `use ${access}_image${suffix}, or create the image with another channel type`,
  };
}

const UNSUITED_SAMPLERS = {
  linear: ['a linear filter, which needs read_imagef and float coordinates', 'use CLK_FILTER_NEAREST'],
  normalized: [
    'integer coordinates and a sampler for normalized ones',
    'use CLK_NORMALIZED_COORDS_FALSE, or float coordinates from 0 to 1',
  ],
  infinite: [
    'a coordinate that is infinite or NaN',
    'test the coordinates with isfinite, or mend the arithmetic that gives them',
  ],
  repeat: [
    'a repeating sampler, which needs normalized coordinates',
    'use CLK_NORMALIZED_COORDS_TRUE and float coordinates from 0 to 1, or wrap the coordinates yourself',
  ],
};

function unsuitedSampler(fault: Of<'image-fault'>, problem: keyof typeof UNSUITED_SAMPLERS): Wording {
  const [cause, fix] = UNSUITED_SAMPLERS[problem];
  return {
    kind: 'api-error',
    rule: 'IMG-1',
    message: `${subject(fault)} reads an undefined value from ${objectName(fault.element)}: it uses ${cause}`,
    fix,
  };
}

function race(fault: Of<'race'>): Wording {
  const { earlier, element, cause, location, barrier } = fault;
  const apart = cause === 'other-group' || `${earlier.item?.group}` !== `${fault.item.group}`;
  const named = earlier.item && workItem(earlier.item) + (apart ? ', in another work-group,' : '');
  const anonymous = cause === 'other-group' ? 'a work-item of another work-group' : 'another work-item';
  const other = earlier.copy ? 'an async copy' : (named ?? anonymous);
  const first = `${fault.copy ? `an async copy of '${fault.kernel}'` : subject(fault)} ${VERBS[fault.access]} ${elementName(element)}`;
  const lines = [earlier.location, ...earlier.alternatives];
  const both = `${first}, and ${other} ${VERBS[earlier.kind]} it on ${lines.map((each) => lineFrom(location, each)).join(' or ')}`;
  const memory = fault.isImage ? 'image' : element.space === 'local' ? 'local' : 'global';
  const flag = `CLK_${memory.toUpperCase()}_MEM_FENCE`;
  const updates =
    fault.access === 'write' && earlier.kind === 'write'
      ? ', let only one of them write, or use an atomic'
      : '';
  const sameLineUpdate = isSameLine(location, earlier.location) && fault.access !== earlier.kind;
  const plain = [fault.access, earlier.kind].filter((kind) => !kind.startsWith('atomic'));
  const atomicToo = plain.length === 1 && `make the plain ${plain[0]} atomic too`;
  const [rule, why, fix] = {
    'no-barrier': [
      'RACE-1',
      'with no barrier in between',
      sameLineUpdate
        ? `update it with an atomic, or read it into a variable and put barrier(${flag}) before the write`
        : `put barrier(${flag}) between the two${atomicToo ? `, or ${atomicToo}` : updates}`,
    ],
    'other-sub-group': [
      'SG-2',
      `with no barrier of work-group scope in between, and in sub-groups of ${fault.subGroupSize} they belong to different ones`,
      `use barrier(${flag}) where work-items of different sub-groups hand data on`,
    ],
    'other-space': [
      'RACE-3',
      `and what orders the two does not cover ${memory} memory`,
      `add ${flag} to the fences or the sub-group barrier, or use seq_cst atomics`,
    ],
    'fence-flags': [
      'WG-3',
      `and the barrier between them does not fence ${memory} memory`,
      barrier && `add ${flag} to the barrier on ${lineFrom(location, barrier)}`,
    ],
    'other-group': [
      'RACE-1',
      'and nothing orders the two: between work-groups no barrier does, and atomics and fences only with release, acquire and device scope',
      atomicToo
        ? `${atomicToo}, or split the kernel into two launches`
        : 'give each work-item its own element, use atomics (with release and acquire to publish other data), or split the kernel into two launches',
    ],
    'atomic-scope': [
      'ATOM-5',
      'with a memory scope that does not include both',
      'widen the scope of both atomics',
    ],
    'async-copy': [
      'WG-5',
      'while the copy may be running',
      earlier.copy
        ? "call wait_group_events on the copy's event first"
        : `put barrier(${flag}) before the copy`,
    ],
  }[cause] as string[];
  return {
    kind: 'work-item-race',
    rule,
    message: `${both}, ${why}`,
    fix,
    others: [...lines, barrier],
  };
}

function divergence(fault: Of<'divergence'>): Wording {
  const { name, other, otherLocation, location, subGroup } = fault;
  const unit = subGroup ? 'sub-group' : 'work-group';
  const instead = {
    returned: 'finishes without reaching it',
    elsewhere: otherLocation && `waits at another call, on ${lineFrom(location, otherLocation)}`,
    arguments: 'reaches it on another iteration of the loop or with other arguments',
  }[fault.instead];
  const isBarrier = name.endsWith('barrier');
  return {
    kind: 'barrier-divergence',
    rule: subGroup ? 'SG-2' : isBarrier ? 'WG-1' : name.startsWith('work_group') ? 'WG-4' : 'WG-5',
    message: `${subject(fault)} waits at this ${name}, but ${workItem(other)} of the same ${unit} ${instead}`,
    fix:
      fault.instead === 'arguments'
        ? `give the call the same arguments in every work-item of the ${unit}, and let each make it on the same iterations`
        : `let every work-item of the ${unit} reach the same call: put the condition round the work, not round the ${isBarrier ? 'barrier' : 'call'}`,
    others: [otherLocation],
  };
}

const USES: Record<UndefinedUse, string> = {
  branch: 'branches on',
  address: 'makes an address from',
  printf: 'prints',
  atomic: 'does an atomic operation with',
  result: 'stores a result computed from',
  argument: 'passes a built-in',
};

function undefinedUse(fault: Of<'undefined'>): Wording {
  const { origin, location } = fault;
  const element = origin?.element;
  const what = element ? elementName(element) : origin ? `'${origin.name}'` : 'a value';
  const where =
    element && !isSameLine(location, origin.location)
      ? ` (read on ${lineFrom(location, origin.location)})`
      : '';
  const fixes = {
    local: 'local memory has no initial value: write it, then pass a barrier, before reading it',
    private: 'give it a value first',
    global:
      'write or fill it first: a new buffer is not zeroed, and a map or migration that discards its contents leaves it undefined',
  };
  return {
    kind: 'uninitialized-read',
    rule: element?.space === 'local' ? 'WG-6' : 'OPEN-10',
    message: `${subject(fault)} ${USES[fault.use]} ${what}${where}, which was never given a value`,
    fix: fixes[element?.space === 'constant' ? 'global' : (element?.space ?? 'private')],
    others: [origin?.location],
  };
}
