// Plain JavaScript on Node's own modules, because it runs before anything is installed.

import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

/** Prints to stderr, because the stdout of `npm pack` is the name of the package. */
export function run(command) {
  console.error(`> ${command}`);
  execSync(command, { stdio: ['inherit', 2, 2] });
}

export function installDependencies() {
  const installed = statSync('node_modules/.package-lock.json', { throwIfNoEntry: false });
  const hasTools = statSync('node_modules/vite', { throwIfNoEntry: false });
  // npm writes its two lock files a moment apart.
  if (installed && hasTools && installed.mtimeMs + 5000 >= statSync('package-lock.json').mtimeMs) return;
  // The options of an npm command that runs this one would carry over. No scripts, or `prepare` would build.
  run('npm install --include=dev --ignore-scripts --global=false --dry-run=false --prefix .');
}
