/** A place in one of the scenario's own files. Lines and columns count from 1. */
export interface Location {
  file: string;
  line: number;
  column?: number;
}
