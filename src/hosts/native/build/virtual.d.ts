// Made by tools/native-toolchain.ts.

declare module 'virtual:native-toolchain' {
  /** Changes whenever the same sources would build to something else. */
  export const BUILD_DIGEST: string;
  /** The gzipped parts of each of clang's files. Empty where clang is read from its package. */
  export const SHIPPED_PARTS: Record<string, { url: string; bytes: number; digest: string }[]>;
}

declare module 'virtual:opencl-bindings' {
  /** The text of opencl.hpp, if the system that made this build had it. */
  const bindings: string | undefined;
  export default bindings;
}
