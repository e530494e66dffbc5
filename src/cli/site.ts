/** Where `serve` puts the site, and so where `link` points unless told otherwise. */
export const DEFAULT_PORT = 4173;

export function siteAddress(port: number): string {
  return `http://127.0.0.1:${port}/`;
}
