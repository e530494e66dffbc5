// Serves the built site on loopback, and remembers what was asked for when.

import { sum } from 'd3-array';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import sirv from 'sirv';

export interface Site {
  url: string;
  forgetRequests(): void;
  /** Of the distinct files requested before a time, as `Date.now` counts it. */
  gzippedBytesBefore(time: number): number;
  close(): void;
}

export async function serveSite(folder: string): Promise<Site> {
  if (!existsSync(join(folder, 'index.html')))
    throw new Error(`${folder} holds no site. Run npm run build first.`);
  const requestedAt = new Map<string, number>();
  const files = sirv(folder, { etag: true });
  const server = createServer((request, response) => {
    const path = join(folder, request.url === '/' ? 'index.html' : request.url!);
    if (!requestedAt.has(path) && existsSync(path)) requestedAt.set(path, Date.now());
    files(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    forgetRequests: () => requestedAt.clear(),
    gzippedBytesBefore: (time) =>
      sum(requestedAt, ([path, at]) => (at < time ? gzipSync(readFileSync(path)).length : 0)),
    close: () => server.close(),
  };
}
