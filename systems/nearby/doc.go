// Package nearby lets a system write rules between neighbouring entities.
//
// An [Index] is declared on a query. Each step it sorts the entities into a grid and
// takes a copy of the components asked for, in the grid's order. It then hands out every
// entity's neighbours, in parallel over blocks of cells. Vector kernels do the search, so
// the rule's Go code sees only true neighbours, and sees them all as they were before the
// rule began. The order of entities and of neighbours depends on their state alone.
package nearby
