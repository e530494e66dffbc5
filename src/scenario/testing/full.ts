// A scenario and a link with every optional field of format version 1 in use. format-1/ holds them as they were saved.

import type { Link } from '../link.ts';
import type { Scenario, Settings } from '../scenario.ts';

const schedule = { stepped: true, choices: { 'poll host.ts:2#0': 1 }, moves: ['host', 'rest'] };

const settings: Required<Settings> = {
  driver: 'shuffle',
  device: 'two-gpus',
  seed: 4294967295,
  schedule,
  args: ['two words', 'ü'],
  stdin: 'line\r\n',
  main: 'host.ts',
  defines: ['N=4'],
  includePaths: ['data'],
};

const HOST = `const queue = clCreateCommandQueue(context, device, 0);
const first = clEnqueueMarkerWithWaitList(queue);
clEnqueueMarkerWithWaitList(queue);
console.log(args[1], readStdin().trim(), readFile('data/bytes.bin').join());
clFinish(queue);
`;

export const FULL_SCENARIO: Scenario = {
  files: [
    { path: 'data/bytes.bin', content: new Uint8Array([0, 255, 128]) },
    { path: 'größe.cl', content: '\uFEFF// größe\r\n' },
    { path: 'host.ts', content: HOST },
  ],
  settings,
  lesson: {
    text: '# Everything\n\nAll fields.\n\n## Challenge\n\nGo.\n\n## Solution\n\nSo.\n',
    goal: {
      challenge: 'fix',
      flaw: 'host-race',
      rules: ['XFER-4'],
      ratio: 1.5,
      editable: ['host.ts'],
      uses: ['clFinish'],
      avoids: ['clFlush'],
      inputs: [{ args: ['1'], stdin: 'other', swap: { file: 'größe.cl', from: 'größe', to: 'size' } }],
      schedule,
    },
    start: { files: [{ path: 'host.ts', content: '// Start here.\n' }], settings },
    solution: [{ path: 'host.ts', content: `${HOST}// Solved.\n` }],
  },
};

export const FULL_LINK: Required<Link> = {
  scenario: FULL_SCENARIO,
  title: 'Everything ✓',
  selection: 'host.ts:3#0',
  playhead: 'returned call/host.ts:5#0',
  panel: 'queues',
  view: {
    axis: 'time',
    window: [0.25, 0.75],
    collapsed: ['events'],
    tab: 'graph',
    criticalPath: true,
    pinned: 'host.ts:2#0',
    group: 1,
    against: { settings: { driver: 'eager' }, texts: [{ path: 'host.ts', content: '' }] },
  },
  digest: '0badf00d',
};
