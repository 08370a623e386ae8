// Package soa stores entities and their components as structs of arrays.
//
// Entities with the same components share an archetype: a table with a row for
// each entity and a contiguous column for each field of a [Split] component or for
// each [Whole] one. A [Query] hands out those columns as plain slices, a [Chunk] of
// rows at a time. A [Sparse] component lives outside the tables, so it comes and
// goes without moving a row, a [Tag] has no data, and a [List] has any number of values.
//
// Asking for data declares the access. An [Access] collects what one system reads
// and writes, which is how a scheduler can tell what may run side by side. Parallel
// jobs make structural changes, those that add, remove or move rows, through [Commands].
//
// Everything is deterministic: the same calls give the same entities, the same row
// order and the same [World.Hash], on any number of workers. A [Snapshot] holds all
// that state, in memory or in a file.
//
// # Index by task
//
//   - Make a world: [NewWorld], [World.Reserve], [World.Shrink], [World.Reset], [World.Stats], [World.Footprints].
//   - Register components: [Split], [Whole], [Sparse], [Tag], [List], [NewSingleton].
//   - Make and remove entities: [World.Spawn], [World.SpawnBatch], [World.Clone], [World.Despawn].
//   - Add and remove components: [World.Add], [World.Remove], [World.Exchange], [World.Edit].
//   - Change many entities at once: [Query.Add], [Query.Remove], [Query.Despawn], [World.AddBatch].
//   - Get and set one entity's value: [Component.Get], [Component.Set], [Component.Pointer].
//   - Do that in a hot loop: [Finder], [WriteFinder].
//   - Link entities, and find all that point at one: [Relation].
//   - Learn what has come and gone: [Added], [Removed], [RemovedValues], [Despawned].
//   - Select entities: [Read], [Write], [ReadOptional], [Query.With], [Query.WithAny], [Query.Without],
//     [Query.Changed].
//   - Loop over columns: [Query.Chunks] with [Column.In], and in parallel [Query.Each].
//   - Loop entity by entity: [Query.Rows], or faster [Chunk.Rows] with [Pointers].
//   - Reach other data from a system: [ReadLookup], [WriteLookup], [ReadSingleton], [WriteSingleton], [Resource].
//   - Spawn and despawn from parallel jobs: [Access.Commands], [Commands.For], [Commands.Apply].
//   - Write a scheduler: [World.NewAccess], [Access.Conflict], [Access.Run], [Commands.SortRows].
//   - Put neighbours side by side in memory: [DeferredSorter] a little in each step, [Sorter] at once.
//   - Copy a component of many rows, in any order: [Gatherer], [Place].
//   - Roll back, save and load: [World.Save], [World.Restore], [World.WriteSnapshot], [World.ReadSnapshot].
//   - Compare two runs: [World.Hash], [Schema.Hash].
//   - Write a tool that knows no Go types: [World.Schemas], [Field], [Draft], [ReadFields].
//   - List entities in an order that does not depend on their rows: [Query.InSpawnOrder].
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

// How the data is laid out
//
// An Entity is an index into the slots, and a generation. Its slot names a table and a row, and that row of every
// column holds its values. Here position is Split, life is Whole and stun is Sparse.
//
//	Entity{index: 3, generation: 1}
//	   │
//	   │  slots                                  table 2, the archetype {position, life}
//	   │  index  generation  table  row          row   entities  position.X  position.Y  life
//	   │    0        0       none                        ┌────┐    ┌────┐      ┌────┐   ┌────┐ ╮
//	   │    1        0        2      0 ────────▶    0    │ 1  │    │    │      │    │   │    │ │
//	   │    2        4       none                        ├────┤    ├────┤      ├────┤   ├────┤ │ chunk 0
//	   └──▶ 3        1        2      1 ────────▶    1    │ 3v1│    │    │      │    │   │    │ │
//	        4        0        1      0                   :    :    :    :      :    :   :    : ╯
//	                                             2048    │    │    │    │      │    │   │    │ ╮ chunk 1
//	      free list: [2]                                 └────┘    └────┘      └────┘   └────┘ ╯
//
//	      the sparse set of stun
//	      entity index   0  1  2  3  4           row   entities   stun
//	      row            -  -  -  1  0 ────────▶    0    │ 4  │   │    │
//	                                                1    │ 3v1│   │    │
//
// Rows are dense: a new row goes at the end, and a removed row is overwritten by the last one (a swap-remove). Each
// column is one allocation. A chunk is only a range of 2,048 rows, the unit of scheduling and of change detection.
//
// Adding or removing a component that is not sparse changes an entity's archetype, so its row moves: it is appended
// to the other table and swap-removed from its own. That is World.moveRow, in move.go.
//
// No row may move while a query runs, so the world is locked meanwhile (lock.go). Jobs record their changes in a
// buffer for each chunk, and the buffers are applied in the order of the chunks (commands.go). Many commands are
// applied in parallel, with the same result (batch.go).
//
// A watched column has a word for each chunk, with a dirty bit for each query that watches it (changed.go).
//
// Where to read
//
//	entities     entity.go, slots.go, allocator.go, handle.go
//	components   register.go, component.go, singleton.go, resource.go, list.go, listpool.go, liststaging.go
//	storage      world.go, archetype.go, mask.go, rows.go, column.go, sparse.go, reclaim.go, footprint.go
//	changes      spawn.go, despawn.go, clone.go, addremove.go, move.go, bulk.go, lock.go
//	commands     commands.go, buffer.go, batch.go, batchtally.go, batchplace.go, batchmove.go
//	following    observer.go, relation.go, relationindex.go, changed.go
//	queries      query.go, iterate.go, chunk.go, querycolumn.go, pointers.go, fusion.go, place.go, gatherer.go
//	access       access.go, check.go, audit.go, lookup.go, finder.go
//	row order    sorter.go, sortorder.go, spawnorder.go, deferredsorter.go, sortplan.go, sortwindow.go,
//	             sortselect.go, sortmoves.go
//	state        hash.go, snapshot.go, snapshotrows.go, restore.go, portable.go
//	files        snapshotwrite.go, snapshotread.go, snapshotread1.go, snapshotblocks.go
//	reflection   schema.go, field.go, fieldtree.go, fieldvalue.go, fieldbits.go, fieldlist.go, draft.go
//	engine only  private.go
//
// Only the files named unsafe_* import unsafe, and each opens with the reasons why it is sound.
