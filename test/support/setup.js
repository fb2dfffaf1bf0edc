import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { ensureBrowser, swiftShaderFolder } from '../../scripts/browser.ts';

/** On Linux, Dawn gets the browser's Vulkan loader and software driver, unless VK_DRIVER_FILES names a real one. */
export default function setup() {
  const { env } = process;
  if (process.platform !== 'linux' || env.VK_DRIVER_FILES) return;
  const folder = swiftShaderFolder(ensureBrowser());
  if (!folder) return;
  env.VK_DRIVER_FILES = join(folder, 'vk_swiftshader_icd.json');
  env.LD_LIBRARY_PATH = [env.LD_LIBRARY_PATH, folder].filter(Boolean).join(delimiter);
  env.XDG_RUNTIME_DIR ??= tmpdir();
}
