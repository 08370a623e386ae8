// Package format has no code. The packages below it read and write files, and know nothing of where those are kept.
//
// Three of them are steps on the way from bytes to a component:
//
//	bytes ──text──▶ UTF-8 ──jsonfile──▶ keys and values ──schemajson──▶ the fields of a schema
//
// The others each own one format:
//
//	csv, xyz   tables, and so does lammps; they share package table, and tablefile chooses among them
//	archive    the zip file that holds a packed game's assets
//	gltf, obj  models, which both become an importer.Model
//	unity      levels and their manifests, exported from Unity
//
// A reader that is given a file's name begins its errors with that name, and adds the line if the format has lines.
// No input makes a reader panic. The limits on size are in docs/formats.md.
package format
