import { simulate } from '../../../engine/simulate.ts';
import { DEFAULT_SETTINGS } from '../../../scenario/scenario.ts';
import type { ApiArguments, ApiName, ApiResult } from '../../../spec/api/index.ts';
import { WHOLE_LIST } from '../../../spec/api/parameters.ts';
import { CL } from '../../../spec/constants.ts';
import type { Host, HostProgram } from '../../host.ts';

export interface FlatHost {
  call<Name extends ApiName>(name: Name, ...args: ApiArguments<Name>): ApiResult<Name>;
  allocate(size: number): number;
  device: number;
  context: number;
  queue: number;
}

/** Calls the runtime as a C host does, without the seconds that clang takes. Each API function has a line of its own. */
export function runFlat(main: (host: FlatHost) => void) {
  const program: HostProgram = {
    run(connect) {
      const bytes = new Uint8Array(2 ** 20);
      let top = 128;
      const host: Host = {
        kind: 'native',
        memory: {
          read: (address, size) => bytes.subarray(address, address + size),
          write: (address, data) => bytes.set(data, address),
          allocate(size) {
            const address = top;
            top += Math.ceil(size / 128) * 128;
            return address;
          },
          free() {},
          extent: () => Infinity,
          nameOf: () => undefined,
          watch() {},
          watchShared() {},
          follow() {},
        },
        locateSource: (text, location) => ({ text, locate: () => location }),
        readFile: () => undefined,
      };
      const platform = connect(host);
      const sites = new Map<string, number>();
      const call: FlatHost['call'] = (name, ...args) => {
        if (!sites.has(name)) sites.set(name, platform.site({ file: 'host.c', line: sites.size + 1 }));
        return platform.call(name, args, sites.get(name)!);
      };
      const [device] = call('clGetDeviceIDs', 0, CL.CL_DEVICE_TYPE_ALL, WHOLE_LIST);
      const context = call('clCreateContext', null, [device], null);
      const queue = call('clCreateCommandQueue', context, device, 0);
      main({ call, allocate: host.memory.allocate, device, context, queue });
      call('clReleaseCommandQueue', queue);
      call('clReleaseContext', context);
      platform.exit();
      return 0;
    },
  };
  return simulate(program, DEFAULT_SETTINGS).result;
}
