// Brings folders, files and zips into the page, and takes the scenario out again.

import { fromEvent, type FileWithPath } from 'file-selector';
import { scenarioFromFiles } from '../../scenario/files.ts';
import { mainCandidates } from '../../scenario/host-files.ts';
import { checkPaths, isLitter, withoutCommonFolder } from '../../scenario/paths.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { notifyError } from '../notices.tsx';
import { openAsDraft } from './navigation.ts';
import { addFiles, useWorkspace } from './workspace.ts';

let withdrawRefusal: (() => void) | undefined;

/** Takes a drop, or the change of a file input. */
export async function openFiles(event: Event): Promise<void> {
  withdrawRefusal?.();
  try {
    const files = (await fromEvent(event)) as FileWithPath[];
    if (files.length === 1 && /\.zip$/i.test(files[0].name)) {
      const { importZip } = await import('../../scenario/zip.ts');
      openAsDraft(files[0].name.slice(0, -4), await importZip(await bytesOfFile(files[0])));
      return;
    }
    const raw = files
      .map((file) => ({
        path: file.path.replace(/^\.?\//, ''),
        size: file.size,
        read: () => bytesOfFile(file),
      }))
      .filter(({ path }) => !isLitter(path));
    const scenario = await scenarioFromFiles(withoutCommonFolder(raw));
    const folder = raw[0].path.includes('/') ? raw[0].path.split('/')[0] : undefined;
    if (folder || mainCandidates(scenario.files).length > 0)
      openAsDraft(folder ?? titleOf(scenario), scenario);
    else joinOpenScenario(scenario);
  } catch (error) {
    withdrawRefusal = notifyError(error);
  }
}

async function bytesOfFile(file: File): Promise<Uint8Array> {
  return new Uint8Array(await file.arrayBuffer());
}

function titleOf({ files }: Scenario): string {
  return mainCandidates(files)[0];
}

/** Loose kernels, headers and data are no program by themselves. */
function joinOpenScenario({ files }: Scenario): void {
  checkPaths([...useWorkspace.getState().scenario.files, ...files].map(({ path }) => path));
  addFiles(files);
}

/** Named after what is open. */
export function download(file: Blob, extension: string): void {
  const anchor = document.createElement('a');
  anchor.href = URL.createObjectURL(file);
  anchor.download = `${useWorkspace.getState().title}.${extension}`;
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}

export async function downloadZip(): Promise<void> {
  try {
    const { exportZip } = await import('../../scenario/zip.ts');
    download(
      new Blob([await exportZip(useWorkspace.getState().scenario)], { type: 'application/zip' }),
      'zip',
    );
  } catch (error) {
    notifyError(error);
  }
}
