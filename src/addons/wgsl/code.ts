import linked from '../../../shaders/queries/scene_shader.wesl?ALONE&embedded&EXACT=false&MOVING=false&linked';

/** The queries' WGSL, with its bindings in group 0. */
export const code: string = linked;
