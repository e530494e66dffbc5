import type { Scenario } from '../../scenario/scenario.ts';
import type { Prepared } from '../prepare.ts';
import type { SimulateOptions } from '../simulate.ts';
import type { Search } from '../verify/verification.ts';

/** How the page's worker, or the command line, builds and searches a changed program. */
export interface Workshop extends Pick<SimulateOptions, 'onProgress'> {
  prepare(scenario: Scenario): Promise<Prepared>;
  finish<Result>(search: Search<Result>): Promise<Result>;
}
