// Package obj reads Wavefront OBJ, with the materials of its MTL files.
//
// Reading has two passes. The first goes through the statements and only notes what they say, since a library may
// follow the faces that use it, and the statements of a material may come in any order. The second makes materials
// and meshes. A statement or an option that has no effect on them is named in one warning for the whole file.
//
// Stored scenes refer to the parts of a model by number, so their order is fixed:
//
//	meshes      the whole file; then, if there are several, one for each pair of material and topology
//	materials   as the libraries define them
//	images      as map_Kd, map_Ks and map_Ke first name them; then those that are made from other images
package obj
