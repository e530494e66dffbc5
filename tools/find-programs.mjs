import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const BROWSER_COMMANDS = ['chromium', 'google-chrome', 'google-chrome-stable'];
const BROWSER_APPLICATIONS = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

function placesOf(command) {
  return (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, command));
}

export function isOnPath(command) {
  return placesOf(command).some(existsSync);
}

/** The path of an installed Chrome or Chromium, if there is one. CHROME_PATH overrides the search. */
export function findBrowser() {
  return (
    process.env.CHROME_PATH ??
    [...BROWSER_COMMANDS.flatMap(placesOf), ...BROWSER_APPLICATIONS].find(existsSync)
  );
}

export function findFirefox() {
  return ['firefox-esr', 'firefox'].flatMap(placesOf).find(existsSync);
}
