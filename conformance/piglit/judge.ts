// Runs the sub-tests of one piglit file.

import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { compile, formatDiagnostic, link } from '../../src/compiler/compile.ts';
import type { LinkedProgram, ReadInclude } from '../../src/compiler/program.ts';
import { sourceOf } from '../../src/compiler/testing/build.ts';
import { EXTENSIONS } from '../../src/spec/builtins/macros.ts';
import { CL } from '../../src/spec/constants.ts';
import { type Argument as LaunchArgument, runKernel } from '../../src/machine/testing/run-kernel.ts';
import { type Argument, parseArgument, parseTestFile, type Section } from './parse.ts';
import { encode, mismatches } from './values.ts';

export interface Result {
  name: string;
  /** `tolerated` passes piglit's own comparison, which is laxer than the test's words. */
  outcome: 'pass' | 'tolerated' | 'fail' | 'skip';
  reason?: string;
  /** The kinds of error that the checks found in the test's own kernel. */
  findings?: string[];
}

type Verdict = Omit<Result, 'name'>;

const LARGEST_GROUP = 1024;
const constant = (name: string): number => CL[`CL_${name}` as keyof typeof CL];

function triple(section: Section, key: string): number[] | undefined {
  const dimensions = Number(section.settings.get('dimensions') ?? 1);
  return section.settings.get(key)?.split(/\s+/).slice(0, dimensions).map(Number);
}

function reasonToSkip(section: Section): string | undefined {
  const { settings } = section;
  const required = settings.get('require_device_extensions')?.split(/\s+/) ?? [];
  const missing = required.find((extension) => !EXTENSIONS.includes(extension));
  if (missing) return `needs ${missing}`;
  if (settings.has('device_regex')) return 'is for one vendor’s devices';
  if (settings.has('clc_version_max')) return 'is for OpenCL C 1.0 devices';
  const groupSize = triple(section, 'local_size')?.reduce((a, b) => a * b) ?? 1;
  return groupSize > LARGEST_GROUP ? 'asks for a larger work-group than the device has' : undefined;
}

function launchArgument(argument: Argument, data: Uint8Array): LaunchArgument {
  const property = (key: string): string => argument.properties.get(key)!;
  if (argument.kind === 'sampler') {
    const sampler = {
      normalizedCoords: property('normalized_coords') === '1',
      addressingMode: constant(`ADDRESS_${property('addressing_mode')}`),
      filterMode: constant(`FILTER_${property('filter_mode')}`),
    };
    return { sampler };
  }
  if (argument.values === null) return data.length;
  if (argument.kind !== 'image') return data;
  const [width, height] = [Number(property('image_width')), Number(property('image_height'))];
  const layout = {
    type: CL.CL_MEM_OBJECT_IMAGE2D,
    channelOrder: constant(property('image_channel_order')),
    channelType: constant(property('image_channel_data_type')),
    width,
    height,
    depth: 1,
    arraySize: 1,
    elementSize: data.length / (width * height),
    rowPitch: data.length / height,
    slicePitch: data.length,
  };
  return { data, layout };
}

function runTest(program: LinkedProgram, test: Section): Verdict {
  const [inputs, outputs] = [test.inputs.map(parseArgument), test.outputs.map(parseArgument)];
  const memory: Uint8Array[] = [];
  const args: LaunchArgument[] = [];
  for (const argument of [...outputs, ...inputs]) {
    const bytes = encode(argument);
    // An output starts with other bytes than it should end with.
    memory[argument.index] = inputs.includes(argument) ? bytes : bytes.map((byte) => ~byte);
    args[argument.index] = launchArgument(argument, memory[argument.index]);
  }
  const [global, local, offset] = ['global_size', 'local_size', 'global_offset'].map((key) =>
    triple(test, key),
  );
  const kernel = test.settings.get('kernel_name');
  const findings = runKernel(program, args, { kernel, global, local, offset }).findings.map(
    ({ kind }) => kind,
  );
  const wrong = outputs.flatMap((output) => mismatches(output, memory[output.index]));
  const failure = wrong.find(({ tolerated }) => !tolerated);
  if (failure) return { outcome: 'fail', reason: failure.message, findings };
  return { outcome: wrong.length > 0 ? 'tolerated' : 'pass', reason: wrong[0]?.message, findings };
}

/** The program, or its first error. */
function build(source: string, options: string, readInclude: ReadInclude): LinkedProgram | string {
  const compiled = compile(sourceOf(source), options, readInclude);
  const linked = compiled.unit && link([compiled.unit]);
  const error = (linked ?? compiled).diagnostics.find(({ severity }) => severity === 'error');
  return linked?.program ?? compiled.invalidOptions ?? formatDiagnostic(error!);
}

function attempt(step: () => Verdict): Verdict {
  try {
    return step();
  } catch (error) {
    return { outcome: 'fail', reason: String(error) };
  }
}

/** `root` is the folder that piglit runs in. */
export function judgeFile(root: string, file: string): Result[] {
  const read = (path: string): string => readFileSync(join(root, path), 'utf8');
  const readInclude: ReadInclude = (path) =>
    existsSync(join(root, path)) ? { path, text: read(path) } : undefined;
  const { config, tests } = parseTestFile(read(file));
  const { settings } = config;
  const other = settings.get('program_source_file');
  const source = read(other ? join(dirname(file), other) : file);
  // As piglit does, ask for the version that the test needs.
  const standard = Number(settings.get('clc_version_min')) >= 20 ? '-cl-std=CL2.0 ' : '';
  const built = build(source, standard + (settings.get('build_options') ?? ''), readInclude);

  function judge(test: Section): Verdict {
    if (settings.get('expect_build_fail') === 'true') {
      return typeof built === 'string'
        ? { outcome: 'pass' }
        : { outcome: 'fail', reason: 'it builds, but must not' };
    }
    if (typeof built === 'string') return { outcome: 'fail', reason: built };
    return test === config ? { outcome: 'pass' } : runTest(built, test);
  }

  return (tests.length > 0 ? tests : [config]).map((test) => {
    const name = test.settings.get('name') ?? file;
    const reason = reasonToSkip(test);
    if (reason) return { name, outcome: 'skip', reason };
    return { name, ...attempt(() => judge(test)) };
  });
}
