// The kit's machine code: Node, Dawn, and the libraries that a bare container lacks.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { condaPrefix } from '../../tools/conda.js';
import { fromRoot } from '../../tools/paths.js';

/** By conda-forge's package. Its builds run on any glibc since 2.17, which this machine's own may not. */
const LIBRARIES = {
  'libvulkan-loader': ['libvulkan.so.1'],
  // Dawn needs a newer one than RHEL 9 has.
  libstdcxx: ['libstdc++.so.6'],
  libgcc: ['libgcc_s.so.1'],
  // NVIDIA's Vulkan driver loads these even with no display, and container runtimes do not mount them with it.
  libglvnd: ['libGLdispatch.so.0'],
  libegl: ['libEGL.so.1'],
  libglx: ['libGLX.so.0'],
  libgl: ['libGL.so.1'],
  libgles: ['libGLESv2.so.2'],
  libopengl: ['libOpenGL.so.0'],
  'xorg-libxext': ['libXext.so.6'],
  'xorg-libx11': ['libX11.so.6'],
  libxcb: ['libxcb.so.1'],
  'xorg-libxau': ['libXau.so.6'],
  'xorg-libxdmcp': ['libXdmcp.so.6'],
};

const DAWN = 'node_modules/webgpu';

/** Symbols would take 10 MB of the archive. */
function copyStripped(from, to) {
  mkdirSync(dirname(to), { recursive: true });
  execFileSync('strip', ['-o', to, from]);
}

export function addBinaries(folder) {
  if (`${process.platform}-${process.arch}` !== 'linux-x64') {
    throw new Error('The kit takes the Node that builds it, so it must be built on x86-64 Linux.');
  }
  const { variables } = process.config;
  if (Object.keys(variables).some((name) => name.startsWith('node_shared') && String(variables[name]) === 'true')) {
    throw new Error("This Node needs its distribution's libraries. Build the kit with one from nodejs.org.");
  }
  const prefix = condaPrefix('kit-libraries', Object.keys(LIBRARIES));
  if (!prefix) throw new Error("The kit's libraries come from conda-forge: put micromamba on the PATH.");

  copyStripped(process.execPath, join(folder, 'node'));
  for (const library of Object.values(LIBRARIES).flat()) {
    copyStripped(join(prefix, 'lib', library), join(folder, 'lib', library));
  }
  copyStripped(fromRoot(`${DAWN}/dist/linux-x64/dawn.node`), join(folder, DAWN, 'dist/linux-x64/dawn.node'));
  for (const file of ['package.json', 'index.js', 'LICENSE.md']) {
    cpSync(fromRoot(`${DAWN}/${file}`), join(folder, DAWN, file));
  }
}
