import { InvalidArgumentError, type Command } from 'commander';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CommandError } from '../exit.ts';
import { DEFAULT_PORT, siteAddress } from '../site.ts';

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('serve the site to this machine only')
    .option('--port <n>', 'the port; 0 picks a free one', parsePort, DEFAULT_PORT)
    .action(({ port }: { port: number }) => serve(port));
}

async function serve(port: number): Promise<void> {
  // Relative to the built command, all of whose files lie in dist/cli.
  const site = join(fileURLToPath(import.meta.url), '../../site');
  if (!existsSync(join(site, 'index.html')))
    throw new CommandError('The site is not built. Run: npm run build');

  const [{ createServer }, { default: sirv }] = await Promise.all([import('node:http'), import('sirv')]);
  const server = createServer(sirv(site, { etag: true, maxAge: 0 })).listen(port, '127.0.0.1');
  await once(server, 'listening').catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'EADDRINUSE'
      ? new CommandError(`Port ${port} is in use. Choose another with --port.`)
      : error;
  });
  process.stdout.write(`${siteAddress((server.address() as AddressInfo).port)}\n`);
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 2 ** 16) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 0 to 65535.');
}
