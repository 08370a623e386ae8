// Package soa stores entities and their components as structs of arrays.
//
// Entities with the same components share an archetype: a table with a row for
// each entity and a contiguous column for each field of a [Split] component or for
// each [Whole] one. A [Query] hands out those columns as plain slices, a [Chunk] of
// rows at a time. A [Sparse] component lives outside the tables, so it comes and
// goes without moving a row, and a [Tag] has no data.
//
// Asking for data declares the access. An [Access] collects what one system reads
// and writes, which is how a scheduler can tell what may run side by side. Parallel
// jobs make structural changes through [Commands].
//
// Everything is deterministic: the same calls give the same entities, the same row
// order and the same [World.Hash], on any number of workers. A [Snapshot] holds all
// that state, in memory or in a file.
//
// # Limits and mistakes
//
// A world holds up to 1,024 component types of up to 64 KiB each, 65,535
// archetypes and [MaxEntities] entities. A mistake in the program panics with a
// message that names the component and the remedy. The build tag skeindebug also
// catches writes to slices that were fetched for reading, or not declared at all.
//
// A World is not safe for concurrent use, except through [Query.Each] and through
// accesses that do not conflict.
package soa
