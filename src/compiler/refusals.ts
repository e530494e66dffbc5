// Messages that more than one stage gives.

export const NO_PIPES = 'pipes are not supported; pass the data in a buffer';

export const NO_HALF_ARITHMETIC =
  "arithmetic on 'half' (cl_khr_fp16) is not supported; compute in 'float', with vload_half and vstore_half";

export function needsOpenCl2(feature: string): string {
  return `${feature} needs OpenCL C 2.0, but programs are built as 1.2 unless the options say -cl-std=CL2.0 (DEV-1)`;
}
