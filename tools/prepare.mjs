// npm runs this to build the package: for `npm pack`, and for an install from git or from a checkout.

import { mkdirSync, realpathSync, unlinkSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { installDependencies, run } from './install.mjs';

/**
 * For `npm install --global GIT_URL`, npm runs a second install in a temporary clone. That one is global too, so it
 * puts a link to the clone where the package should go, and the link dangles once the clone is deleted.
 * It also deletes the dependencies that were already there, which is why package.json bundles them.
 */
function undoLinkToClone({
  npm_config_global,
  npm_config_global_prefix,
  npm_package_name,
  _PACOTE_NO_PREPARE_,
}) {
  if (npm_config_global !== 'true' || !_PACOTE_NO_PREPARE_) return;
  const lib = process.platform === 'win32' ? '' : 'lib';
  const installed = join(npm_config_global_prefix, lib, 'node_modules', npm_package_name);
  if (!existsSync(installed) || realpathSync(installed) !== realpathSync('.')) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

undoLinkToClone(process.env);
// That second install is followed by another call of this script, which does the build.
if (!process.env._PACOTE_NO_PREPARE_) {
  installDependencies();
  run('npm run build');
}
