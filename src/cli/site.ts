import { InvalidArgumentError, Option } from 'commander';

/** Where `serve` puts the site, and so where `link` points unless told otherwise. */
export const DEFAULT_PORT = 4173;

export function siteAddress(port: number): string {
  return `http://127.0.0.1:${port}/`;
}

export function baseOption(): Option {
  return new Option('--base <url>', 'where the site is, for links')
    .argParser(parseAddress)
    .default(siteAddress(DEFAULT_PORT));
}

function parseAddress(text: string): string {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text).href;
  throw new InvalidArgumentError('It must be a whole address, starting with http:// or https://.');
}
