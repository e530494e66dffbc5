// The page as a user meets it. Every test also fails on an uncaught error, a broken Content-Security-Policy
// or a request that leaves the site.

import { test as base, expect, type Page } from '@playwright/test';
import { decodeLink, encodeLink } from '../src/scenario/link.ts';
import { DEFAULT_SETTINGS, type Settings } from '../src/scenario/scenario.ts';

export { expect };

export function linkTo(
  files: Record<string, string | Uint8Array>,
  settings: Partial<Settings> = {},
  extras = {},
) {
  const scenario = {
    files: Object.entries(files).map(([path, content]) => ({ path, content })),
    settings: { ...DEFAULT_SETTINGS, ...settings },
  };
  return encodeLink({ scenario, ...extras }, './');
}

export const inspector = (page: Page) => page.getByRole('region', { name: 'Inspector' });

export const timelinePixels = (page: Page) =>
  page.locator('.plot canvas').evaluate((canvas) => canvas.toDataURL());

export class Playground {
  readonly verdict;
  readonly output;
  readonly findings;
  readonly editor;
  readonly problems: string[] = [];

  constructor(readonly page: Page) {
    this.verdict = page.getByRole('status', { name: 'Verdict' });
    this.output = page.getByRole('region', { name: 'Output' }).locator('pre');
    this.findings = page.getByRole('region', { name: 'Findings' }).getByRole('listitem');
    this.editor = page.locator('.monaco-editor .view-lines');
    page.on('pageerror', (error) => this.problems.push(error.message));
    page.on('console', (message) => {
      if (message.text().includes('Content Security Policy')) this.problems.push(message.text());
    });
    page.on('request', (request) => {
      if (!/^(data:|(blob:)?http:\/\/127\.0\.0\.1:)/.test(request.url())) this.problems.push(request.url());
    });
  }

  button(name: string | RegExp) {
    return this.page.getByRole('button', { name, exact: true });
  }

  /** Loads the page anew, and waits for the end of its first run. */
  async open(address = './') {
    await this.page.goto('about:blank');
    await this.page.goto(address);
    await this.settled();
  }

  async openFiles(files: Record<string, string | Uint8Array>, settings: Partial<Settings> = {}) {
    await this.open(await linkTo(files, settings));
  }

  async settled() {
    await expect(this.verdict).toHaveAttribute('aria-busy', 'false', { timeout: 100_000 });
  }

  async chooseVariant(label: string) {
    await this.button(label).click();
    await expect(this.button(label)).toHaveAttribute('aria-current', 'true');
    await this.settled();
  }

  async chooseFromMenu(menu: string | RegExp, item: string | RegExp) {
    await this.button(menu).click();
    await this.page.getByRole('menu').getByText(item, { exact: false }).first().click();
  }

  /** Pastes over the whole of the open file. */
  async replaceText(text: string) {
    await this.editor.click();
    await this.page.keyboard.press('ControlOrMeta+A');
    await this.page.keyboard.insertText(text);
  }

  async appendText(text: string) {
    await this.editor.click();
    await this.page.keyboard.press('ControlOrMeta+End');
    await this.page.keyboard.insertText(text);
  }

  async saved() {
    await expect(this.page.getByText('draft', { exact: true })).toHaveAttribute('aria-busy', 'false');
  }

  /** The link that Share gives, and what it holds. */
  async share() {
    await this.button('Share').click();
    const url = await this.page.getByRole('textbox', { name: 'Link' }).inputValue();
    await this.button('Close').click();
    return { url, ...(await decodeLink(url)) };
  }
}

export const test = base.extend<{ playground: Playground }>({
  playground: async ({ page }, provide) => {
    const playground = new Playground(page);
    await provide(playground);
    expect(playground.problems).toEqual([]);
  },
});
