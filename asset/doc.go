// Package asset names, loads and keeps the large things that entities refer to, such as
// meshes, materials and scripts.
//
// Every asset has a [UUID]. A component holds a [Ref], which takes four bytes and is hashed
// and saved as that UUID. A [Store] keeps the values, and a [Kind] is the typed way in and
// out of it. Values are never changed in place: a new value replaces the old one, which
// stays valid for whoever still has it.
package asset
