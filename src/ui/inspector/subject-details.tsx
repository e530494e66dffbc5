import type { ReactNode } from 'react';
import type { Subject } from '../../trace/query/keys.ts';
import type { Trace } from '../../trace/trace.ts';
import { CallbackDetails, CallDetails } from './call-details.tsx';
import { CommandDetails } from './command-details.tsx';

export { PinButton } from './chain.tsx';

const DETAILS = { commands: CommandDetails, calls: CallDetails, callbacks: CallbackDetails };

export function SubjectDetails({ trace, table, row }: Subject & { trace: Trace }): ReactNode {
  const Details = DETAILS[table];
  return <Details trace={trace} row={row} />;
}
