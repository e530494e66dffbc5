// Brings a fresh clone to the point where it can start or, with --tests, run every test.
// Plain JavaScript on Node's own modules, because it runs before anything is installed.

import { execSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { findBrowser, isOnPath } from './find-programs.mjs';

const CPP_BINDINGS = '/usr/include/CL/opencl.hpp';

function run(command) {
  console.log(`> ${command}`);
  execSync(command, { stdio: 'inherit' });
}

function installDependencies() {
  const installed = statSync('node_modules/.package-lock.json', { throwIfNoEntry: false });
  // npm writes its two lock files a moment apart.
  if (!installed || installed.mtimeMs + 5000 < statSync('package-lock.json').mtimeMs)
    run('npm install --include=dev');
}

function installTestTools() {
  const missing = [!findBrowser() && 'chromium', !existsSync(CPP_BINDINGS) && 'opencl-clhpp-headers'].filter(
    Boolean,
  );
  // Ubuntu's chromium is a snap, which Playwright cannot drive.
  const fromApt = existsSync('/etc/lsb-release') ? missing.filter((name) => name !== 'chromium') : missing;
  if (fromApt.length > 0 && isOnPath('apt-get')) {
    const aptGet = `${process.getuid() === 0 ? '' : 'sudo '}env DEBIAN_FRONTEND=noninteractive apt-get -qq`;
    run(`${aptGet} update`);
    run(`${aptGet} install --yes --no-install-recommends ${fromApt.join(' ')}`);
  }
  if (!findBrowser()) run('npx playwright install --with-deps chromium');
}

installDependencies();
if (process.argv.includes('--tests')) installTestTools();
