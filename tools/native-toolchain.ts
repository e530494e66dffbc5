// Gives C and C++ hosts what only the build can: clang in parts that any static host will serve, the system's
// opencl.hpp (which is not ours to commit), and a digest that outdates cached builds when the toolchain changes.

import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import type { Plugin } from 'vite';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const CLANG_BUNDLE = createRequire(import.meta.url).resolve('@yowasp/clang');
const CLANG_FOLDER = dirname(CLANG_BUNDLE);
const CLANG_VERSION: string = JSON.parse(readFileSync(join(CLANG_FOLDER, '../package.json'), 'utf8')).version;
/** Before compression. Some static hosts refuse files over 25 MB. */
const PART_BYTES = 24_000_000;

const BINDINGS_PATHS = ['/usr/include', '/usr/local/include', '/opt/homebrew/include'].map((folder) =>
  join(folder, 'CL/opencl.hpp'),
);
const BUILD_INPUTS = [
  'src/hosts/native/abi.ts',
  'src/hosts/native/artifact.ts',
  'src/hosts/native/build',
  'src/hosts/native/headers',
  'src/hosts/native/instrument',
  'src/spec/api/c-signature.ts',
  'src/spec/api/functions.ts',
  'src/spec/api/parameters.ts',
  'src/spec/api/types.ts',
  'src/spec/builtins/macros.ts',
  'src/spec/constants.ts',
];

function readBindings(): string | undefined {
  const path = process.env.OPENCL_HPP ?? BINDINGS_PATHS.find((candidate) => existsSync(candidate));
  return path === undefined ? undefined : readFileSync(path, 'utf8');
}

function sourcesUnder(path: string): string[] {
  if (!statSync(path).isDirectory()) return path.endsWith('.test.ts') ? [] : [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => sourcesUnder(join(path, name)));
}

function buildDigest(): string {
  const hash = createHash('sha256').update(`${CLANG_VERSION} ${readBindings()}`);
  for (const input of BUILD_INPUTS) {
    for (const path of sourcesUnder(join(ROOT, input))) hash.update(readFileSync(path));
  }
  return hash.digest('hex');
}

/** Compresses once for each version of clang. Not named .gz, or servers would unpack the parts on the way. */
function partsOf(name: string): string[] {
  const folder = join(ROOT, '.cache', `clang-${CLANG_VERSION}`);
  const source = join(CLANG_FOLDER, name);
  mkdirSync(folder, { recursive: true });
  return Array.from({ length: Math.ceil(statSync(source).size / PART_BYTES) }, (_, index) => {
    const path = join(folder, `${name}.${index}.bin`);
    if (!existsSync(path)) {
      const part = readFileSync(source).subarray(index * PART_BYTES, (index + 1) * PART_BYTES);
      writeFileSync(`${path}.${process.pid}`, gzipSync(part));
      renameSync(`${path}.${process.pid}`, path);
    }
    return path;
  });
}

function toolchainModule(ship: boolean): string {
  const imports: string[] = [];
  const names = ship ? readdirSync(CLANG_FOLDER).filter((name) => name.startsWith('llvm')) : [];
  const files = names.map((name) => {
    const parts = partsOf(name).map((path, index) => {
      const url = `url${imports.length}`;
      imports.push(`import ${url} from ${JSON.stringify(`${path}?url&no-inline`)};`);
      return `{ url: ${url}, bytes: ${statSync(path).size}, digest: '${name}-${CLANG_VERSION}-${index}' }`;
    });
    return `'${name}': [${parts.join(', ')}]`;
  });
  return `${imports.join('\n')}
export const BUILD_DIGEST = '${buildDigest()}';
export const SHIPPED_PARTS = { ${files.join(', ')} };`;
}

/** Where clang's module states the most memory that it may have: 65,536 pages, at the end of its memory section. */
function memoryMaximumOffset(): number {
  const start = readFileSync(join(CLANG_FOLDER, 'llvm.core.wasm')).toString('hex', 0, 2 ** 20);
  const section = start.search(/05070101....808004/) / 2;
  if (section < 0 || !Number.isInteger(section))
    throw new Error("@yowasp/clang has changed its module's memory section.");
  return section + 6;
}

/** The package has no option for any of this. */
function patchedLoader(bundle: string, forNode: boolean): string {
  const patch = (pattern: RegExp, replacement: string): void => {
    if (bundle.search(pattern) < 0) throw new Error(`@yowasp/clang no longer has ${pattern}.`);
    bundle = bundle.replace(pattern, replacement);
  };
  const importing = (name: string, file: string): string =>
    `import { ${name} } from ${JSON.stringify(join(ROOT, 'src/hosts/native/build', file))};`;
  const imports = [importing('withMemoryCap', 'memory-cap.ts')];

  patch(/(?<=this\.#instantiate\(getCoreModule, imports)(?=\))/, ', options.instantiate');
  patch(
    /(?<="llvm\.core\.wasm": await .*)(?=\.then\(compileWasmModule\))/,
    `.then((module) => withMemoryCap(module, ${memoryMaximumOffset()}))`,
  );
  if (forNode) {
    imports.push(
      "import { createRequire } from 'node:module';",
      "import { pathToFileURL } from 'node:url';",
      "const packageUrl = pathToFileURL(createRequire(import.meta.url).resolve('@yowasp/clang'));",
    );
    patch(/import\.meta\.url/g, 'packageUrl');
  } else {
    imports.push(importing('fetchShipped', 'download.ts'));
    patch(/fetch3\(new URL\("\.\/(llvm[^"]*)", import\.meta\.url\)\)/g, 'fetchShipped("$1")');
    patch(/import\("node:fs\/promises"\)/g, 'undefined');
    patch(/new URL\(`\.\/\$\{name\}`, import\.meta\.url\)/, 'name');
  }
  return [...imports, bundle].join('\n');
}

/** Only the site ships clang. Code for Node reads its files from its package. */
export function nativeToolchain(): Plugin {
  return {
    name: 'native-toolchain',
    config: () => ({ optimizeDeps: { exclude: ['@yowasp/clang'] }, ssr: { noExternal: ['@yowasp/clang'] } }),
    resolveId: { filter: { id: /^virtual:(native-toolchain|opencl-bindings)$/ }, handler: (id) => `\0${id}` },
    load: {
      filter: { id: /virtual:(native-toolchain|opencl-bindings)$/ },
      handler(id, options) {
        if (id.endsWith('toolchain')) return toolchainModule(!options?.ssr);
        const bindings = readBindings();
        if (bindings === undefined) {
          this.warn(
            'No CL/opencl.hpp was found, so C++ hosts must bring their own. ' +
              'Install opencl-clhpp-headers, or name the file in OPENCL_HPP.',
          );
        }
        return `export default ${JSON.stringify(bindings)};`;
      },
    },
    transform: {
      filter: { id: /@yowasp\/clang\/gen\/bundle\.js/ },
      handler: (code, _id, options) => ({ code: patchedLoader(code, options?.ssr ?? false), map: null }),
    },
  };
}
