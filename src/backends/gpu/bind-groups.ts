export type Binding = Required<GPUBufferBinding>;

export function whole(buffer: GPUBuffer): Binding {
  return { buffer, offset: 0, size: buffer.size };
}

/** The bind groups that were last made for one layout. */
export class BindGroups {
  private recent: { bindings: Binding[]; group: GPUBindGroup }[] = [];

  constructor(
    private readonly device: GPUDevice,
    private readonly layout: GPUBindGroupLayout,
    private readonly mostKept: number,
  ) {}

  of(bindings: Binding[]): GPUBindGroup {
    const isSame = ({ buffer, offset, size }: Binding, i: number): boolean =>
      buffer === bindings[i].buffer && offset === bindings[i].offset && size === bindings[i].size;
    const known = this.recent.find((kept) => kept.bindings.every(isSame));
    if (known) return known.group;
    const entries = bindings.map((resource, binding) => ({ binding, resource }));
    const group = this.device.createBindGroup({ layout: this.layout, entries });
    this.recent = [{ bindings, group }, ...this.recent].slice(0, this.mostKept);
    return group;
  }
}
