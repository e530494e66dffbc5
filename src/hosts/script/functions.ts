// The functions that a script calls the runtime through: the whole API table, and the ready-made set-up.

import type { Platform } from '../../runtime/host.ts';
import { API, API_NAMES, type ApiArguments, type ApiName } from '../../spec/api/index.ts';
import type { ApiFunction } from '../../spec/api/parameters.ts';
import { isScriptParameter, scriptSignature } from '../../spec/api/script-signature.ts';
import type { HandleType } from '../../spec/api/types.ts';
import { CL } from '../../spec/constants.ts';
import { converterFor, toText, WrongArgument, type ArgumentContext } from './arguments.ts';
import type { Reply } from './guest/protocol.ts';
import type { ScriptMemory } from './memory.ts';
import type { ReadyMade } from './ready-made.ts';
import { replyFor, typed } from './results.ts';
import { isKind, type ScriptValue } from './values.ts';

export interface CallContext extends ArgumentContext {
  platform: Platform;
  memory: ScriptMemory;
  readyMade: ReadyMade;
}

export interface ScriptFunction {
  name: string;
  handle?: HandleType;
  /** Its failure is no error unless the script leaves it uncaught. */
  probe?: true;
  /** `site` is the platform's. An enqueue whose result the script ignores asks for no event, as with NULL in C. */
  invoke(values: ScriptValue[], context: CallContext, site: number, ignoresResult: boolean): Reply;
}

function apiFunction(name: ApiName): ScriptFunction {
  const definition: ApiFunction = API[name];
  const { parameters, result, probe } = definition;
  const { parameters: passed, required } = scriptSignature(definition);
  const converters = parameters.map(converterFor);
  const isPassed = parameters.map(isScriptParameter);
  const indexOf = (wanted: string): number => parameters.findIndex((parameter) => parameter.name === wanted);
  const [workDim, hostPtr, flags] = ['work_dim', 'host_ptr', 'flags'].map(indexOf);
  // clEnqueueMarker has no form without an event (MARK-4).
  const optionalEvent = result.kind === 'event' && name !== 'clEnqueueMarker';

  function checkCount(values: ScriptValue[]): void {
    if (values.length >= required && values.length <= passed.length) return;
    // As in events.forEach(clReleaseEvent).
    if (passed.length === 1 && values.length === 3 && isKind(values[2], 'list')) return;
    const names = passed.map((parameter, index) => parameter.name + (index < required ? '' : '?'));
    throw new WrongArgument(`it takes (${names.join(', ')}), and was given ${values.length} arguments`);
  }

  return {
    name,
    probe,
    handle: result.kind === 'handle' ? result.type : result.kind === 'event' ? 'cl_event' : undefined,
    invoke(values, context, site, ignoresResult) {
      checkCount(values);
      const args: unknown[] = [];
      for (let index = 0, next = 0; index < converters.length; index++) {
        let value = isPassed[index] ? values[next++] : null;
        if (value === undefined && next > required) value = null;
        args.push(converters[index](value, context));
      }
      if (workDim >= 0)
        args[workDim] = countDimensions(args.slice(workDim + 1, workDim + 4) as (number[] | null)[]);
      if (optionalEvent && ignoresResult) args[args.length - 1] = false;
      if (hostPtr >= 0 && (args[flags] as number) & CL.CL_MEM_USE_HOST_PTR)
        context.memory.keep(args[hostPtr] as number);
      const value = context.platform.call(name, args as ApiArguments<ApiName>, site);
      return replyFor(result, value, parameters, context.memory);
    },
  };
}

function countDimensions([offset, global, local]: (number[] | null)[]): number {
  const count = (global ?? local ?? offset)?.length ?? 1;
  if ((offset && offset.length !== count) || (local && local.length !== count)) {
    throw new WrongArgument('the offset, the global size and the local size must have as many numbers each');
  }
  return count;
}

const READY_MADE: ScriptFunction[] = [
  {
    name: 'platform',
    handle: 'cl_platform_id',
    invoke: (_, { readyMade }, site) => readyMade.platformId(site),
  },
  { name: 'device', handle: 'cl_device_id', invoke: (_, { readyMade }, site) => readyMade.devices(site)[0] },
  {
    name: 'devices',
    invoke: (_, { readyMade }, site) =>
      JSON.stringify(readyMade.devices(site).map((device) => typed('cl_device_id', device))),
  },
  { name: 'context', handle: 'cl_context', invoke: (_, { readyMade }, site) => readyMade.context(site) },
  {
    name: 'kernel',
    handle: 'cl_kernel',
    // As in names.map(kernel), an index is no option.
    invoke: ([name, options], { readyMade }, site) =>
      readyMade.kernel(
        toText(name, 'name'),
        typeof options === 'number' ? '' : toText(options ?? '', 'options'),
        site,
      ),
  },
];

export const SCRIPT_FUNCTIONS: readonly ScriptFunction[] = [...API_NAMES.map(apiFunction), ...READY_MADE];
