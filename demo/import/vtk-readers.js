// Imported from TypeScript, vtk.js would declare a second set of WebGPU types for the whole project, at odds with the
// DOM library's. So it is imported here, and vtk-readers.d.ts describes the little that the demo uses.
export { default as vtkPLYReader } from '@kitware/vtk.js/IO/Geometry/PLYReader.js';
export { default as vtkOBJReader } from '@kitware/vtk.js/IO/Misc/OBJReader.js';
