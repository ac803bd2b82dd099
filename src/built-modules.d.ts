/** A shader with all that it imports, as WGSL. tools/link-shaders.ts makes it. */
declare module '*linked' {
  const code: string;
  export default code;
}

/** A WebAssembly binary, in hexadecimal. tools/compile-assembly.ts makes it. */
declare module '*?compiled' {
  const binary: string;
  export default binary;
}
