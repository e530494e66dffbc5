import { describeRecheck, type Repair } from '../../engine/client.ts';
import { applyRepair } from '../findings/apply-repair.ts';
import { useListed } from '../findings/listed.ts';
import { openFiles } from './models.ts';
import { monaco } from './monaco.ts';

const APPLY = 'syncpoint.applyRepair';

/** A verified fix is offered on each line of its finding. */
export function provideQuickFixes(): void {
  monaco.editor.registerCommand(APPLY, (_, repair: Repair) => applyRepair(repair));
  monaco.languages.registerCodeActionProvider('*', {
    provideCodeActions(model, { startLineNumber, endLineNumber }, { markers }) {
      const isHere = ({ file, line }: Repair['location']): boolean =>
        openFiles.get(file)?.model === model && startLineNumber <= line && line <= endLineNumber;
      const repairs = useListed
        .getState()
        .listed.flatMap(({ finding, repair }) => (repair && finding.locations.some(isHere) ? [repair] : []));
      const actions = [...new Set(repairs)].map((repair) => ({
        title: `${repair.title} (${describeRecheck(repair)})`,
        kind: 'quickfix',
        isPreferred: true,
        diagnostics: markers,
        command: { id: APPLY, title: repair.title, arguments: [repair] },
      }));
      return { actions, dispose: () => {} };
    },
  });
}
