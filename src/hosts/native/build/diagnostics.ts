// Turns clang's messages into findings on the user's own lines.

import type { Finding } from '../../../trace/finding.ts';
import type { Location } from '../../../trace/location.ts';

const DIAGNOSTIC = /^(?:(.+?):(\d+):(\d+): )?(?:fatal )?(error|warning|note): (.*)/;
const INCLUDED_FROM = /^In file included from (.+):(\d+):$/;

const REFUSED_HEADERS: [RegExp, string][] = [
  [
    /^(GL|GLUT|GLFW|GLES\d?|OpenGL|EGL|SDL\d?|X11|vulkan|glad)\/|^(SDL|glut|d3d|dxgi)|_(d3d|dx9|egl)/i,
    'Graphics are',
  ],
  [/^(windows|conio|tchar|intrin|io|direct)\.h$/i, 'Windows headers are'],
  [/^(mpi\.h|sys\/wait\.h)$/, 'Other processes are'],
];

export function buildError(message: string, locations: Location[], fix?: string): Finding {
  return {
    kind: 'build-error',
    severity: 'error',
    blame: 'program',
    message,
    fix,
    locations,
    count: 1,
    commands: [],
  };
}

export const OUTSIDE_FIX =
  'If it lies outside the folder that you opened, open a folder that holds both and choose this program as main ' +
  '(--main on the command line). Libraries other than C, C++ and OpenCL must be among the files as source.';

function explain(message: string): Finding {
  const header = /^'(.*)' file not found/.exec(message)?.[1];
  if (header === undefined) return buildError(message, []);
  const refused = REFUSED_HEADERS.find(([pattern]) => pattern.test(header))?.[1];
  return refused
    ? buildError(`${refused} not supported, so there is no '${header}'`, [])
    : buildError(`the header '${header}' is not among the scenario's files`, [], OUTSIDE_FIX);
}

/** `userPath` gives the scenario's path for one of clang's, if it is the user's. */
export function parseDiagnostics(output: string, userPath: (path: string) => string | undefined): Finding[] {
  const reports: { finding: Finding; includedAt?: Location }[] = [];
  const locate = (path: string | undefined, line: string, column?: string): Location | undefined => {
    const file = path && userPath(path);
    return file ? { file, line: Number(line), ...(column && { column: Number(column) }) } : undefined;
  };
  let includedAt: Location | undefined;
  for (const text of output.split('\n')) {
    const included = INCLUDED_FROM.exec(text);
    if (included) includedAt = locate(included[1], included[2]) ?? includedAt;
    const [, path, line, column, level, message] = DIAGNOSTIC.exec(text) ?? [];
    if (!level || message.startsWith('too many errors')) continue;
    if (level !== 'note') {
      const finding = explain(message.replace(/ \[-W[^\]]*\]$/, ''));
      if (level === 'warning') Object.assign(finding, { kind: 'build-warning', severity: 'note' });
      reports.push({ finding, includedAt });
    }
    // An error inside a library's template or macro has notes that lead back to the user's line.
    const location = locate(path, line, column);
    const locations = reports.at(-1)?.finding.locations;
    if (location && locations && locations.length < 2) locations.push(location);
  }
  return reports.flatMap(({ finding, includedAt }) => {
    if (finding.locations.length > 0) return [finding];
    return finding.severity === 'error' ? [{ ...finding, locations: includedAt ? [includedAt] : [] }] : [];
  });
}
