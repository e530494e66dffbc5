import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEVICE_QUEUE, named, runOf } from '../../../trace/query/testing/runs.ts';
import { fitWindow } from '../model/viewport.ts';
import { picture } from '../testing/picture.ts';

const SCRIPTS = {
  race: `
    const blurred = clEnqueueNDRangeKernel(a, blur, null, [256], [64]);
    clFlush(a);
    clEnqueueReadBuffer(b, pixels, CL_TRUE, 0, 64, data);
    clFinish(a);`,
  hang: `
    const gate = clCreateUserEvent(context);
    const blurred = clEnqueueNDRangeKernel(a, blur, null, [64], [64], [gate]);
    clEnqueueReadBuffer(b, pixels, CL_TRUE, 0, 64, data, [blurred]);`,
  failure: `
    const gate = clCreateUserEvent(context);
    const marked = clEnqueueMarkerWithWaitList(a, [gate]);
    clSetEventCallback(marked, CL_COMPLETE, () => clFlush(b));
    clSetUserEventStatus(gate, -5);
    clFinish(a);`,
  barriers: `
    for (let i = 0; i < 7; i++) {
      clEnqueueNDRangeKernel(loose, meet, null, [16], [4]);
      const marked = clEnqueueMarkerWithWaitList(loose);
      clEnqueueBarrierWithWaitList(loose);
    }
    clFinish(loose);`,
  crowd: `
    for (let i = 0; i < 3000; i++) clEnqueueWriteBuffer(a, other, CL_FALSE, 0, 4, data);
    clFinish(a);`,
  children: `${DEVICE_QUEUE} clEnqueueNDRangeKernel(a, spawn, null, [4096], [64]); clFinish(a);`,
  nothing: '',
};

test.each(Object.entries(SCRIPTS))(
  'no label overlaps another or is clipped, at any size or zoom: %s',
  async (_, script) => {
    const run = await runOf(script);
    const fraction = fc.double({ min: 0, max: 1, noNaN: true });
    const options = fc.record({
      paneWidth: fc.integer({ min: 320, max: 1900 }),
      axis: fc.constantFrom('steps', 'time'),
      window: fc.tuple(fraction, fc.nat(24)).map(([from, depth]) => fitWindow(from, from + 0.6 ** depth)),
      selected: fc
        .nat()
        .map((row) =>
          run.trace.commands.length ? { table: 'commands', row: row % run.trace.commands.length } : undefined,
        ),
    });
    fc.assert(
      fc.property(options, (chosen) => {
        const { texts, shapes } = picture(run, chosen);
        const faults = texts.flatMap((a, index) => [
          ...(a.x < a.clip.x || a.x + a.width > a.clip.x + a.clip.width ? [`${a.text} is clipped`] : []),
          ...texts
            .slice(0, index)
            .filter(
              (b) =>
                a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height,
            )
            .map((b) => `${a.text} overlaps ${b.text}`),
        ]);
        expect(faults).toEqual([]);
        expect(shapes.filter((shape) => /NaN|Infinity|undefined/.test(shape))).toEqual([]);
        expect(shapes.length).toBeLessThan(chosen.paneWidth * 12);
      }),
      { seed: 1, numRuns: 40 },
    );
  },
);

test('a lesson names its commands, waits and race without a zoom', async () => {
  const run = await runOf(SCRIPTS.race);
  const drawn = picture(run);

  expect(drawn.labelsIn('Host').join()).toMatch(/clFlush.*waits for read pixels/);
  expect(drawn.labelsIn('a')).toContain('blur');
  expect(drawn.labelsIn('b')).toContain('read pixels');
  expect(drawn.labelsIn('Events')).toContain('blurred');
  expect(drawn.texts.map(({ text }) => text)).toContainEqual(expect.stringMatching(/^race: pixels/));
  expect(drawn.hitOn('blur')?.subject).toEqual(named(run.trace, 'blur'));
  expect(drawn.hitOn('clFlush')?.subject).toEqual(named(run.trace, 'clFlush'));
});

test('releases at the end are not called set-up', async () => {
  const run = await runOf(`
    const spare = Array.from({ length: 12 }, () => clCreateBuffer(context, CL_MEM_READ_WRITE, 4));
    clEnqueueReadBuffer(a, pixels, CL_TRUE, 0, 64, data);
    for (const each of spare) clReleaseMemObject(each);`);

  expect(
    picture(run)
      .labelsIn('Host')
      .filter((label) => label.endsWith('-up')),
  ).toEqual(['set-up', 'clean-up']);
});

test('what never ran is still drawn and can be selected', async () => {
  const run = await runOf(SCRIPTS.hang);
  for (const axis of ['steps', 'time'] as const) {
    const drawn = picture(run, { axis });
    for (const name of ['gate', 'blur', 'read pixels'])
      expect(drawn.hitOn(name)?.subject).toEqual(named(run.trace, name));
  }
});

test('thousands of children become a strip, with the refused counted and the last one pinned', async () => {
  const run = await runOf(SCRIPTS.children);
  const accepted = run.trace.commands.length - 1;
  const labels = picture(run).labelsIn('nursery').join('; ');

  expect(labels).toContain(`${(4096 - accepted).toLocaleString('en')} enqueues refused`);
  expect(labels).toContain(`${accepted} children`);
  expect(labels).toContain('(last to finish)');
});

test('a selection tells the ordered from the unordered in words, not only in colour', async () => {
  const run = await runOf(`
    clEnqueueWriteBuffer(a, pixels, CL_FALSE, 0, 64, data);
    clEnqueueNDRangeKernel(a, blur, null, [64], [64]);
    clEnqueueMarkerWithWaitList(a);
    clEnqueueWriteBuffer(b, other, CL_TRUE, 0, 64, data);
    clFinish(a);`);
  const { texts } = picture(run, { selected: named(run.trace, 'blur'), paneWidth: 1300 });

  expect(texts.map(({ text }) => text)).toEqual(
    expect.arrayContaining(['write pixels (before)', 'marker (after)', 'write other (unordered)']),
  );
});

test('what is out of view has no label', async () => {
  const drawn = picture(await runOf(SCRIPTS.race), { window: [0, 0.05] });
  expect([...drawn.labelsIn('a'), ...drawn.labelsIn('b'), ...drawn.labelsIn('Events')]).toEqual([]);
  expect(
    picture(await runOf(SCRIPTS.children), { window: [0, 0.02] })
      .labelsIn('nursery')
      .join(),
  ).not.toContain('last to finish');
});

test('a collapsed lane keeps its title and drops its labels', async () => {
  const run = await runOf(SCRIPTS.race);
  const drawn = picture(run, { collapsed: ['units 0'] });
  expect(drawn.labelsIn('Compute units')).toEqual([]);
  expect(drawn.layout.height).toBeLessThan(picture(run).layout.height);
});
