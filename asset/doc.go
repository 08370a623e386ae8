// Package asset names, loads and keeps the large things that entities refer to, such as
// meshes, materials and scripts.
//
// Every asset has a [UUID]. A component holds a [Ref], which takes four bytes and is hashed
// and saved as that UUID. A [Store] keeps the values, and a [Kind] is the typed way in and
// out of it. Values are never changed in place: a new value replaces the old one, which
// stays valid for whoever still has it.
//
// An asset comes from the program, under a name, or from a file in the store's folder. A
// file gets its UUID from the .meta file beside it, which [Store.Import] writes, so the two
// can be moved and renamed freely. A file stays loaded while a [Handle] needs it.
//
// # Limits
//
// A file can take 2 GiB. The index covers 200,000 files and folders, and leaves out those
// whose names begin with a dot.
package asset
