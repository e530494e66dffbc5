// The run that the one on show is compared with. It has an engine of its own, so that neither waits for the other.

import { useEffect, useMemo, useRef, useState } from 'react';
import { createEngine, type Engine, type RunEnd } from '../../engine/client.ts';
import type { View } from '../../scenario/link.ts';
import { DEFAULT_SETTINGS, type Scenario } from '../../scenario/scenario.ts';
import { useWorkspace } from '../workspace/workspace.ts';

export type Against = NonNullable<View['against']>;

/** A version stays as it is while the open program is edited. Binary files are shared with that, to keep links short. */
export function versionOf({ files, settings }: Scenario): Against {
  const texts = files.flatMap(({ path, content }) => (typeof content === 'string' ? { path, content } : []));
  return { settings, texts };
}

function scenarioOf({ settings, texts }: Against, open: Scenario): Scenario {
  if (!texts) return { ...open, settings: { ...open.settings, schedule: undefined, ...settings } };
  const binaries = open.files.filter(
    ({ path, content }) => typeof content !== 'string' && !texts.some((text) => text.path === path),
  );
  return { files: [...texts, ...binaries], settings: { ...DEFAULT_SETTINGS, ...settings } };
}

interface OtherRun {
  scenario: Scenario;
  end: RunEnd;
  /** The last run stays until that of an edit is there. */
  isStale: boolean;
}

/** Undefined before the first. */
export function useOtherRun(against: Against): OtherRun | undefined {
  const engine = useRef<Engine>(undefined);
  const [last, setLast] = useState<{ against: Against; scenario: Scenario; end: RunEnd }>();
  const open = useWorkspace((workspace) => (against.texts ? undefined : workspace.scenario));
  const scenario = useMemo(
    () => scenarioOf(against, open ?? useWorkspace.getState().scenario),
    [against, open],
  );
  useEffect(() => {
    const own = (engine.current = createEngine());
    return () => own.dispose();
  }, []);
  useEffect(() => {
    void engine.current!.run(scenario).then((end) => {
      if (end.kind === 'finished' || end.kind === 'failed') setLast({ against, scenario, end });
    });
  }, [against, scenario]);
  return last?.against === against ? { ...last, isStale: last.scenario !== scenario } : undefined;
}
