// Times bench/programs on the built command, beside Oclgrind with its checks and PoCL on one thread.
// npm run bench [-- NAME... --work 1 10 --peers oclgrind pocl page]

import { Argument, Option, program as commandLine } from 'commander';
import { mean, median, min } from 'd3-array';
import { resolve } from 'node:path';
import { millisecondsInPage } from './peers/in-page.ts';
import { kernelMilliseconds } from './peers/kernel-time.ts';
import { kernelMillisecondsOnPocl, onOclgrind, onSyncpoint, type Usage } from './peers/processes.ts';
import { jobOf, type Program, PROGRAMS } from './peers/programs.ts';

type Row = Record<string, number>;
const PEERS = ['oclgrind', 'pocl', 'page', 'none'] as const;

/** A run of a millisecond or two needs about ten before V8 has optimized it. */
const KERNEL_RUNS = 16;

const options = commandLine
  .addArgument(
    new Argument('[programs...]', 'all, if none is named').choices(PROGRAMS.map(({ name }) => name)),
  )
  .option('--work <times...>', 'multiples of the default work; each is compared with the one before', ['1'])
  .addOption(
    new Option('--peers <names...>', 'what to compare with').choices(PEERS).default(PEERS.slice(0, 2)),
  )
  .option('--runs <count>', 'samples of the command and the page', Number, 3)
  .option('--command <file>', 'the built command', 'dist/cli/syncpoint.js')
  .option('--site <folder>', 'the built site', 'dist/site')
  .parse()
  .opts<{ work: string[]; peers: (typeof PEERS)[number][]; runs: number; command: string; site: string }>();

async function measure(program: Program, work: number, before?: Row): Promise<Row> {
  const { runs, site } = options;
  const peers = options.peers.filter((peer) => !program.failsOn?.some((failing) => failing === peer));
  console.error(`${program.name} at ${work} ×`);
  const job = jobOf(program, work);
  const here = (): Usage => onSyncpoint(resolve(options.command), job);
  // The first run may have to compile the host.
  if (!before) here();
  const usages = Array.from({ length: runs }, here);
  const middle = (figure: (usage: Usage) => number): number => median(usages, figure)!;
  const row: Row = {
    ms: middle((usage) => usage.elapsedMilliseconds),
    'CPU ms': middle((usage) => usage.milliseconds),
    MB: middle((usage) => usage.megabytes),
  };
  if (before) Object.assign(row, { 'ms grew': row.ms / before.ms, 'MB grew': row.MB / before.MB });

  if (peers.includes('oclgrind')) {
    const { milliseconds, elapsedMilliseconds, megabytes, stdout } = onOclgrind(job);
    if (stdout !== usages[0].stdout)
      throw new Error(`${program.name} printed ${usages[0].stdout}, but on Oclgrind ${stdout}`);
    Object.assign(row, {
      'Oclgrind ms': elapsedMilliseconds,
      'Oclgrind MB': megabytes,
      faster: elapsedMilliseconds / row.ms,
      'less CPU': milliseconds / row['CPU ms'],
    });
  }
  if (peers.includes('pocl')) {
    const kernels = min(await kernelMilliseconds(job, KERNEL_RUNS))!;
    const pocl = min(kernelMillisecondsOnPocl(job, KERNEL_RUNS))!;
    Object.assign(row, { 'kernel ms': kernels, 'PoCL ms': pocl, slower: kernels / pocl });
  }
  if (peers.includes('page')) {
    const page = median(await millisecondsInPage(site, job, runs))!;
    Object.assign(row, {
      'page ms': page,
      'page / command': page / row.ms,
    });
  }
  return row;
}

function geometricMeans(rows: Row[]): Row {
  const ratios = ['faster', 'less CPU', 'slower', 'page / command'].filter((ratio) =>
    rows.some((row) => ratio in row),
  );
  return Object.fromEntries(
    ratios.map((ratio) => [ratio, Math.exp(mean(rows, (row) => Math.log(row[ratio]))!)]),
  );
}

function rounded(row: Row): Row {
  const round = (figure: number): number =>
    figure < 100 ? Number(figure.toPrecision(2)) : Math.round(figure);
  return Object.fromEntries(Object.entries(row).map(([column, figure]) => [column, round(figure)]));
}

const { args } = commandLine;
const chosen: Program[] = PROGRAMS.filter(({ name }) => args.length === 0 || args.includes(name));
const latest = new Map<Program, Row>();
for (const work of options.work) {
  for (const program of chosen)
    latest.set(program, await measure(program, Number(work), latest.get(program)));
  const meansOf = (programs: Program[]): Row => geometricMeans(programs.map((each) => latest.get(each)!));
  const rows: [string, Row][] = [
    ...chosen.map((program): [string, Row] => [program.name, latest.get(program)!]),
    ['mean of workloads', meansOf(chosen.filter(({ isShape }) => !isShape))],
    ['mean of shapes', meansOf(chosen.filter(({ isShape }) => isShape))],
  ];
  console.log(`At ${work} × the default work. Means are geometric.`);
  const filled = rows.filter(([, row]) => Object.keys(row).length > 0);
  console.table(Object.fromEntries(filled.map(([name, row]) => [name, rounded(row)])));
}
