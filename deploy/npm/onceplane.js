#!/usr/bin/env node
// Runs the binary from this system's package, and ends as the binary ends.
'use strict';

const { spawn } = require('node:child_process');
const { constants } = require('node:os');
const { version, optionalDependencies } = require('./package.json');

const system = `${process.platform}-${process.arch}`;
const systemPackage = `@onceplane/${system}`;
const isWindows = process.platform === 'win32';

// Exit code 1 is a verdict's.
function fail(message) {
  console.error(`onceplane: error: ${message}`);
  process.exit(2);
}

function findBinary() {
  if (!(systemPackage in optionalDependencies)) {
    fail(`this release has no binary for ${system}; it has ${Object.keys(optionalDependencies).join(', ')}`);
  }
  try {
    return require.resolve(`${systemPackage}/${isWindows ? 'onceplane.exe' : 'onceplane'}`);
  } catch {
    fail(`the package ${systemPackage}, which holds the binary, is not installed; ` +
      `install onceplane-${system}-${version}.tgz too, and do not omit optional dependencies`);
  }
}

// A signal may be for this process alone, so each is passed on. Ctrl-C also reaches the binary directly, and the
// binary takes the two for one. On Windows, kill() would end the binary with no clean-up.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT']) {
  process.on(signal, () => isWindows || binary.kill(signal));
}

const binary = spawn(findBinary(), process.argv.slice(2), { stdio: 'inherit' });
binary.on('error', (error) => fail(`cannot run the binary: ${error.message}`));
binary.on('exit', (code, signal) => {
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  process.exit(code ?? 128 + constants.signals[signal]); // Node survives some signals, such as SIGPIPE
});

// npx starts this file through sh, and passes SIGTERM only to that. Debian's sh then dies and leaves its child running.
const { npm_lifecycle_event: npmEvent, npm_lifecycle_script: npmScript } = process.env;
if (npmEvent === 'npx' && /^['"]?onceplane['"]?$/.test(npmScript)) {
  const parent = process.ppid;
  const watching = setInterval(() => {
    if (process.ppid !== parent) {
      clearInterval(watching);
      binary.kill('SIGTERM');
    }
  }, 100);
}
