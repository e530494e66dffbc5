/** A CommonJS file as a script that yields a function. Bytecode fits only the very text that it was made from. */
export function wrapModule(source: string): string {
  return `(function (exports, require, module, __filename, __dirname) {${source}\n})`;
}
