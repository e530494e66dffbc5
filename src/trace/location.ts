/** A place in one of the scenario's own files. Lines and columns count from 1. */
export interface Location {
  file: string;
  line: number;
  column?: number;
}

/** `host.c:12` */
export function place({ file, line }: Location): string {
  return `${file}:${line}`;
}

export function isSameLine(a: Location, b: Location): boolean {
  return a.file === b.file && a.line === b.line;
}
