import { CodeNode, type Node, type NodeBuilder } from 'three/webgpu';
import { code } from '../wgsl/code.js';
import type { Bindings } from './bindings.js';
import { keepRefreshed } from './renderer.js';

/** The package's WGSL has lost its spaces, and the source's has not. */
const DECLARATION = /@group\(0\)\s*@binding\((\d)\)\s*var<[^>]*>\s*(\w+):([^;]+);/g;

/** The WGSL of `octohit/wgsl` as a node, reading three.js's bindings in place of its own. */
export class LibraryNode extends CodeNode {
  private readonly template: string;
  private readonly inputs: Node[];
  private readonly uniformCount: number;

  constructor({ uniforms, buffers }: Bindings) {
    super('', [], 'wgsl');
    this.template = this.own(code);
    // three.js finds a node's children among its properties.
    this.inputs = [...uniforms, ...buffers];
    this.uniformCount = uniforms.length;
  }

  /** Makes the library's names this node's alone, so that one shader can search two worlds. */
  own(wgsl: string): string {
    return wgsl.replace(/\boctohit/gi, (prefix) => `${prefix}${this.id}`);
  }

  override generate(builder: NodeBuilder, output?: string | null): string | null | undefined {
    keepRefreshed(builder);
    // Each shader has its own names for them.
    const buffers = this.inputs.map((node) => node.build(builder) as string);
    const uniforms = buffers.splice(0, this.uniformCount);
    let bound = this.template.replace(DECLARATION, '');
    for (const [, binding, name, type] of this.template.matchAll(DECLARATION)) {
      const value = binding === '0' ? `${type}(${uniforms.join(', ')})` : buffers[Number(binding) - 1];
      bound = bound.replace(new RegExp(`\\b${name}\\b`, 'g'), value);
    }
    this.code = bound;
    return super.generate(builder, output);
  }
}
