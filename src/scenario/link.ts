// A link's fragment is `v1.LENGTH.DATA`: the format's version, then gzipped JSON in base64url.
//
// LENGTH counts DATA's characters, which tells a link that was cut off from one that gzip's checksum finds damaged.
// Fields that this release does not know are skipped, so adding an optional one needs no new version. An unknown
// setting is refused instead, because the run would differ without it.

import { base64, base64urlnopad } from '@scure/base';
import * as v from 'valibot';
import { LIMITS } from '../spec/limits.ts';
import { checkPaths } from './paths.ts';
import { ScenarioError, type Scenario, type ScenarioFile } from './scenario.ts';
import { wholeNumber } from './schema.ts';
import { parseSettings, settingsSchema } from './settings.ts';

const VERSION = 1;

const fraction = v.pipe(v.number(), v.minValue(0), v.maxValue(1));
const viewSchema = v.object({
  axis: v.picklist(['time', 'steps']),
  /** The stretch on show, as fractions of the whole run. */
  window: v.pipe(
    v.strictTuple([fraction, fraction]),
    v.check(([from, to]) => from < to),
  ),
  /** The sections of lanes that are toggled from their default. */
  collapsed: v.array(v.string()),
  /** The open view. The timeline stands in for one that this release does not have. */
  tab: v.optional(v.string()),
  criticalPath: v.optional(v.boolean()),
  /** The key of the command to which the selection's order is explained. */
  pinned: v.optional(v.string()),
  /** The work-group that the kernel view opens. */
  group: v.optional(wholeNumber()),
  /** The other run of a comparison: the settings that differ, and for another version its text files. */
  against: v.optional(
    v.object({
      settings: settingsSchema,
      texts: v.optional(v.array(v.object({ path: v.string(), content: v.string() }))),
    }),
  ),
});

export type View = v.InferOutput<typeof viewSchema>;
export const DEFAULT_VIEW: View = { axis: 'steps', window: [0, 1], collapsed: [] };

const extrasSchema = v.object({
  title: v.optional(v.string()),
  /** A key from trace/query. */
  selection: v.optional(v.string()),
  /** A key from trace/playback. */
  playhead: v.optional(v.string()),
  /** What is open under the timeline. */
  panel: v.optional(v.string()),
  view: v.optional(viewSchema),
  /** Of the result that the sender saw. */
  digest: v.optional(v.string()),
});

const filesSchema = v.array(
  v.union([
    v.object({ path: v.string(), text: v.string() }),
    v.object({ path: v.string(), base64: v.string() }),
  ]),
);

const payloadSchema = v.object({
  ...extrasSchema.entries,
  files: filesSchema,
  settings: v.unknown(),
  /** A lesson's folder. */
  lesson: v.optional(filesSchema),
});

function packFiles(files: readonly ScenarioFile[]): v.InferOutput<typeof filesSchema> {
  return files.map(({ path, content }) =>
    typeof content === 'string' ? { path, text: content } : { path, base64: base64.encode(content) },
  );
}

function unpackFiles(files: v.InferOutput<typeof filesSchema>): ScenarioFile[] {
  return files.map((file) => ({
    path: file.path,
    content: 'text' in file ? file.text : base64.decode(file.base64),
  }));
}

export interface Link extends v.InferOutput<typeof extrasSchema> {
  scenario: Scenario;
}

/** Whether a URL or a bare fragment is meant as a link, whole or not. */
export function isLink(text: string): boolean {
  return /(^|#)v\d+(\.|$)/.test(text);
}

/** Appends the link to `base`, the address of the site. Throws ScenarioError if browsers could not open it. */
export async function encodeLink({ scenario, ...extras }: Link, base: string): Promise<string> {
  const tooLarge = new ScenarioError('This scenario is too large for a link. Export it as a zip instead.');
  if (scenario.files.reduce((sum, file) => sum + file.content.length, 0) > LIMITS.linkBytes) throw tooLarge;
  const payload: v.InferOutput<typeof payloadSchema> = {
    files: packFiles(scenario.files),
    settings: scenario.settings,
    lesson: scenario.lesson && packFiles((await import('./folder.ts')).lessonFolder(scenario.lesson)),
    ...extras,
  };
  const json = new Blob([JSON.stringify(payload)]);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream('gzip'))).arrayBuffer();
  const data = base64urlnopad.encode(new Uint8Array(packed));
  if (json.size > LIMITS.linkBytes || data.length > LIMITS.linkCharacters) throw tooLarge;
  return `${base.replace(/#.*/, '')}#v${VERSION}.${data.length}.${data}`;
}

/** Takes a whole URL or its fragment. Throws ScenarioError, saying what is wrong with it. */
export async function decodeLink(url: string): Promise<Link> {
  const data = dataOf(url.slice(url.indexOf('#') + 1));
  try {
    const { files, settings, lesson, ...extras } = v.parse(payloadSchema, await unpack(data), {
      abortEarly: true,
    });
    for (const list of [files, extras.view?.against?.texts])
      if (list) checkPaths(list.map(({ path }) => path));
    const scenario: Scenario = {
      files: unpackFiles(files),
      settings: parseSettings(settings, 'This link may come from a newer Syncpoint'),
    };
    if (lesson) scenario.lesson = (await import('./folder.ts')).readLesson(unpackFiles(lesson));
    return { scenario, ...extras };
  } catch (error) {
    if (error instanceof ScenarioError) throw error;
    throw new ScenarioError('This link is damaged: some of its characters have changed.', { cause: error });
  }
}

function dataOf(fragment: string): string {
  // Mail programs wrap long lines.
  const header = /^v(\d+)(?:\.(\d*)(?:\.(.*))?)?$/.exec(fragment.replace(/\s|%20|%0A|%0D/gi, ''));
  if (!header) throw new ScenarioError('This is not a Syncpoint link, or its start is damaged.');
  const [, version, length, data] = header;
  if (Number(version) > VERSION) {
    throw new ScenarioError(
      `This link comes from a newer Syncpoint: its format is version ${version}, and this one reads up to ${VERSION}.`,
    );
  }
  if (Number(length) > LIMITS.linkCharacters) {
    throw new ScenarioError(`This link is longer than the limit of ${LIMITS.linkCharacters} characters.`);
  }
  if (!data) throw new ScenarioError('This link is cut off: only its first characters arrived.');
  if (data.length < Number(length)) {
    throw new ScenarioError(`This link is cut off: ${data.length} of its ${length} characters arrived.`);
  }
  // Whatever follows is the full stop or bracket of the sentence that the link stood in.
  return data.slice(0, Number(length));
}

async function unpack(data: string): Promise<unknown> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > LIMITS.linkBytes) {
        throw new ScenarioError(
          `This link unpacks to more than the limit of ${LIMITS.linkBytes / 2 ** 20} MB.`,
        );
      }
      output.enqueue(chunk);
    },
  });
  const chunks: BlobPart[] = [];
  await inSlices(base64urlnopad.decode(data))
    .pipeThrough(new DecompressionStream('gzip'))
    .pipeThrough(limit)
    .pipeTo(new WritableStream({ write: (chunk) => void chunks.push(chunk as BlobPart) }));
  return JSON.parse(await new Blob(chunks).text());
}

/** A browser inflates each chunk whole before the limit sees it, and a chunk can grow a thousandfold. */
function inSlices(bytes: Uint8Array): ReadableStream<BufferSource> {
  const sliceSize = 4096;
  return new ReadableStream({
    start(output) {
      for (let at = 0; at < bytes.length; at += sliceSize) output.enqueue(bytes.slice(at, at + sliceSize));
      output.close();
    },
  });
}
