// How the toolbar presents each driver and device.

import { DRIVER_NAMES, type DeviceName, type DriverName } from '../../scenario/scenario.ts';

const GROUP_LABELS = {
  conforming: 'Conforming drivers',
  legacy: 'Legal before 2018',
  faulty: 'Faulty drivers: these break the specification',
} as const;

export const DRIVER_CHOICES: Record<DriverName, { group: keyof typeof GROUP_LABELS; detail: string }> = {
  lazy: { group: 'conforming', detail: 'Submits only at a guaranteed flush.' },
  eager: { group: 'conforming', detail: 'Submits at each enqueue.' },
  batching: { group: 'conforming', detail: 'Also submits when a batch fills.' },
  shuffle: { group: 'conforming', detail: 'Takes every open choice at random, from the seed.' },
  'staged-write': { group: 'legacy', detail: 'A blocking write returns once its source is copied.' },
  'clover-2014': { group: 'faulty', detail: 'A blocking write flushes nothing.' },
  'beignet-2013': { group: 'faulty', detail: 'clFinish returns at once.' },
  'clover-2017': { group: 'faulty', detail: 'A map takes its copy ahead of its prerequisites.' },
};

export const DRIVER_GROUPS = Object.entries(GROUP_LABELS).map(([group, label]) => ({
  label,
  drivers: DRIVER_NAMES.filter((driver) => DRIVER_CHOICES[driver].group === group),
}));

export const DEVICE_CHOICES: Record<DeviceName, { label: string; detail: string }> = {
  'discrete-gpu': { label: 'Discrete GPU', detail: 'Its own memory, reached through copy engines.' },
  'integrated-gpu': { label: 'Integrated GPU', detail: 'Shares memory with the host.' },
  cpu: { label: 'CPU', detail: 'A few cores on the host’s memory.' },
  'two-gpus': { label: 'Two GPUs', detail: 'Two discrete GPUs in one context.' },
};
