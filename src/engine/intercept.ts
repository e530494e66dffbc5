import type { HostProgram, Platform } from '../runtime/host.ts';
import type { ApiName } from '../spec/api/index.ts';

/** Any call of the API, for code that stands between a host and all of them. */
export type AnyCall = (name: ApiName, args: unknown[], site: number) => unknown;

export type Intercepted = Omit<Platform, 'call'> & { call: AnyCall };

/** The same program, with some of its requests diverted. `overridesOf` is asked at the start of each run. */
export function intercept(
  program: HostProgram,
  overridesOf: (platform: Intercepted) => Partial<Intercepted>,
): HostProgram {
  return {
    run: (connect) =>
      program.run((host) => {
        const platform = bound(connect(host));
        return { ...platform, ...overridesOf(platform as Intercepted) } as Platform;
      }),
  };
}

function bound(platform: Platform): Platform {
  return {
    definedness: platform.definedness,
    site: platform.site.bind(platform),
    call: platform.call.bind(platform),
    label: platform.label.bind(platform),
    compute: platform.compute.bind(platform),
    sleep: platform.sleep.bind(platform),
    goRound: platform.goRound.bind(platform),
    spin: platform.spin.bind(platform),
    now: platform.now.bind(platform),
    print: platform.print.bind(platform),
    access: platform.access.bind(platform),
    leaveUncovered: platform.leaveUncovered.bind(platform),
    synchronize: platform.synchronize.bind(platform),
    share: platform.share.bind(platform),
    exit: platform.exit.bind(platform),
  };
}
