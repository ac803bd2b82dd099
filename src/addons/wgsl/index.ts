/**
 * Casts and closest points inside the caller's own compute and fragment shaders.
 *
 * @packageDocumentation
 */

export { createSceneShader } from './scene-shader.js';
export type { SceneShader, SceneShaderOptions } from './types.js';
