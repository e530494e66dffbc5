import { AxeBuilder } from '@axe-core/playwright';
import type { Page } from '@playwright/test';
import { expect } from './playground.ts';

/** Fails on a serious or critical violation that axe finds within the selector. */
export async function expectAccessible(page: Page, selector = 'body') {
  const { violations } = await new AxeBuilder({ page }).include(selector).setLegacyMode().analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}
