interface Reader {
  getOutputData(): {
    getPoints(): { getData(): Float32Array };
    getPolys(): { getData(): Uint32Array };
  };
}

export const vtkOBJReader: { newInstance(): Reader & { parseAsText(text: string): void } };
export const vtkPLYReader: {
  newInstance(options: { duplicatePointsForFaceTexture: boolean }): Reader & {
    parseAsArrayBuffer(bytes: ArrayBuffer): void;
  };
};
