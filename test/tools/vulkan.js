import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { findBrowser } from './browser.js';
import { fromRoot } from './paths.js';

/** The driver manifest of the lavapipe that .ci/run installs, if it is there. */
export function findLavapipe() {
  const folder = fromRoot('.cache/lavapipe/share/vulkan/icd.d');
  const manifest = existsSync(folder) && readdirSync(folder).find((file) => file.startsWith('lvp_icd'));
  return manifest ? join(folder, manifest) : undefined;
}

/** The driver manifest of the SwiftShader that comes with the browser, if it is there. */
export function findSwiftShader() {
  // Distributions put a launch script on the PATH and the browser itself elsewhere.
  return [dirname(realpathSync(findBrowser())), '/usr/lib/chromium', '/usr/lib64/chromium-browser']
    .map((folder) => join(folder, 'vk_swiftshader_icd.json'))
    .find((manifest) => existsSync(manifest));
}

/** Variables that point Dawn and Deno at a Vulkan driver. With none they take the system's adapter. */
export function vulkanEnvironment() {
  if (process.platform !== 'linux') return {};
  const swiftShader = findSwiftShader();
  const manifest = process.env.VK_ICD_FILENAMES ?? findLavapipe() ?? swiftShader;
  if (!manifest) return {};
  // The system may have no Vulkan loader, but the browser keeps one beside SwiftShader.
  const libraries = [process.env.LD_LIBRARY_PATH, swiftShader && dirname(swiftShader)].filter(Boolean);
  return {
    VK_ICD_FILENAMES: manifest,
    LD_LIBRARY_PATH: libraries.join(':'),
    DENO_WEBGPU_BACKEND: 'vulkan',
    // Without this Mesa makes a folder of its own, and of two processes that do so at once one crashes.
    XDG_RUNTIME_DIR: process.env.XDG_RUNTIME_DIR ?? tmpdir(),
  };
}
