// Package nearby lets a system write rules between neighbouring entities.
//
// An [Index] is declared on a query. Each step it sorts the entities by place and takes a copy
// of the components asked for, in that order. A pass then hands out every entity's neighbours,
// in parallel over blocks. Vector kernels do the search, so the rule's Go code sees only true
// neighbours, and sees them all as they were before the pass began. The order of entities and of
// neighbours depends on their state alone.
//
// The index is that of package spatial: a search costs about what it finds, for any shape of world.
//
// # Index by task
//
//   - Declare: [New], [Gather], [Entities], [NewSum].
//   - In each step: [Index.Build], and if a search needs them [Index.SetLayers] and [Index.SetRadii].
//   - All within one radius: [Index.Each].
//   - The nearest, a radius for each entity, spheres, or hunters against prey: [Index.Search].
//   - Ask about one place: [Index.Near], [Index.Find], [Index.Closest], [Index.Along].
//   - Density and then force: two passes after one build. The second sees what the first wrote.
package nearby
