// Brings a fresh clone to the point where it can start or, with --tests, run every test.

import { existsSync } from 'node:fs';
import { findBrowser, isOnPath } from './find-programs.mjs';
import { installDependencies, run } from './install.mjs';

const isRoot = process.getuid?.() === 0;
const hasCppBindings = Boolean(process.env.OPENCL_HPP) || existsSync('/usr/include/CL/opencl.hpp');

function requireNode() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major > 20 || (major === 20 && minor >= 19)) return;
  console.error(`Syncpoint needs Node 20.19 or later, and this is ${process.version}.`);
  process.exit(1);
}

function installFromApt(packages) {
  if (packages.length === 0 || !isOnPath('apt-get')) return;
  const aptGet = `${isRoot ? '' : 'sudo '}env DEBIAN_FRONTEND=noninteractive apt-get -qq`;
  // One broken source fails the update, although the others may have the packages.
  run(`${aptGet} update; ${aptGet} install --yes --no-install-recommends ${packages.join(' ')}`);
}

requireNode();
installDependencies();
const bindings = hasCppBindings ? [] : ['opencl-clhpp-headers'];
if (process.argv.includes('--tests')) {
  // Ubuntu's chromium is a snap, which Playwright cannot drive.
  installFromApt(findBrowser() || existsSync('/etc/lsb-release') ? bindings : [...bindings, 'chromium']);
  if (!findBrowser()) run('npx playwright install --with-deps chromium');
} else if (isRoot) {
  try {
    installFromApt(bindings);
  } catch {
    // The site works without them, and the build says what is missing.
  }
}
