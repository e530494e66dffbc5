import { useState, type ChangeEvent, type ReactNode } from 'react';
import { join, split } from 'shlex';
import { mainCandidates } from '../../scenario/host-files.ts';
import type { Settings } from '../../scenario/scenario.ts';
import { parseSettings } from '../../scenario/settings.ts';
import { FormDialog } from '../controls/dialog.tsx';
import { messageOf } from '../notices.tsx';
import { editScenario, useWorkspace } from '../workspace/workspace.ts';

type Fields = Record<'main' | 'args' | 'stdin' | 'defines' | 'includePaths', string>;

function settingsOf(fields: Fields, base: Settings): Settings | string {
  // People paste these from a Makefile, flag and all.
  const words = (text: string, flag: string): string[] =>
    split(text)
      .map((word) => (word.startsWith(flag) ? word.slice(flag.length) : word))
      .filter(Boolean);
  try {
    const given = {
      args: split(fields.args),
      stdin: fields.stdin,
      defines: words(fields.defines, '-D'),
      includePaths: words(fields.includePaths, '-I'),
    };
    return parseSettings(given, 'Check the fields', { ...base, main: fields.main || undefined });
  } catch (error) {
    return messageOf(error);
  }
}

export default function ProgramDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { files, settings } = useWorkspace((workspace) => workspace.scenario);
  const [fields, setFields] = useState<Fields>({
    main: settings.main ?? '',
    args: join(settings.args),
    stdin: settings.stdin,
    defines: join(settings.defines),
    includePaths: join(settings.includePaths),
  });
  const bind = (name: keyof Fields): object => ({
    value: fields[name],
    spellCheck: false,
    onChange: ({ target }: ChangeEvent<HTMLInputElement>) => setFields({ ...fields, [name]: target.value }),
  });
  const mains = [...new Set([...mainCandidates(files), settings.main ?? ''])].filter(Boolean);
  const parsed = settingsOf(fields, settings);
  return (
    <FormDialog
      title="Program settings"
      description="What the host is started with. Links and exported zips keep these."
      action="Apply"
      problem={typeof parsed === 'string' ? parsed : undefined}
      onSubmit={() => typeof parsed !== 'string' && editScenario({ settings: parsed })}
      onClose={onClose}
    >
      {(mains.length > 1 || settings.main) && (
        <label className="field">
          Program to run
          <select {...bind('main')}>
            <option value="">Not chosen</option>
            {mains.map((path) => (
              <option key={path}>{path}</option>
            ))}
          </select>
        </label>
      )}
      <label className="field">
        Arguments
        <input placeholder='1024 "input file.dat"' {...bind('args')} />
      </label>
      <label className="field">
        Standard input
        <textarea rows={3} {...bind('stdin')} />
      </label>
      <label className="field">
        Macros for a C or C++ host (-D)
        <input placeholder="DEBUG SIZE=1024" {...bind('defines')} />
      </label>
      <label className="field">
        Include folders for a C or C++ host (-I)
        <input placeholder="common include" {...bind('includePaths')} />
      </label>
    </FormDialog>
  );
}
