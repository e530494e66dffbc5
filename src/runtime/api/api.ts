// What the calls of one run share.

import type { ApiArguments, ApiName, ApiResult } from '../../spec/api/index.ts';
import { AddressIndex } from '../objects/address-index.ts';
import { ClDevice, ClPlatform, type ClEvent } from '../objects/context.ts';
import { Handles } from '../objects/handles.ts';
import type { ProgramCache } from '../objects/program-cache.ts';
import { Quarantine } from '../objects/quarantine.ts';
import type { Runtime } from '../runtime.ts';

export class Api {
  readonly handles = new Handles();
  readonly platform: ClPlatform;
  readonly devices: readonly ClDevice[];
  /** Live allocations, and freed ones whose addresses are not yet reused. */
  readonly svm = new AddressIndex();
  /** Objects made with CL_MEM_USE_HOST_PTR. */
  readonly hostBacked = new AddressIndex();
  readonly quarantine = new Quarantine();
  /** Unset user events that some command lists (USER-3, USER-4). */
  readonly gates = new Set<ClEvent>();

  constructor(
    readonly runtime: Runtime,
    readonly programs: ProgramCache,
  ) {
    this.platform = this.handles.add(new ClPlatform(runtime));
    this.devices = runtime.devices.map((_, index) =>
      this.handles.add(new ClDevice(runtime, index, this.platform)),
    );
  }
}

export type Implementation<Name extends ApiName> = (api: Api, ...args: ApiArguments<Name>) => ApiResult<Name>;
export type Implementations = { [Name in ApiName]?: Implementation<Name> };
