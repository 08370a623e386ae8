// Package flow leads any number of agents round obstacles to their goals, with flow fields.
//
// A flow has, for each cell of a lattice, the cost of the cheapest path to any of its goals, and the direction in
// which that path sets out. An agent only looks its cell up, so the search does not grow with the crowd.
//
//	Goal entities ─────────────────────────┐
//	Box entities and steer obstacles ──┐   ▼
//	the field Cost ────────────────────┴─▶ Build ─▶ View ─▶ Follow ─▶ steer.Apply ─▶ Collide ─▶ transform.Move
//
// A path steps to any of a cell's 8 neighbours, or 26 in space, and never cuts a blocked corner. A step costs its
// length times the mean cost of its two cells. The flows are part of the state, and are rebuilt when what they follow
// from changes. A goal or an obstacle with a parent counts from where it was at the end of the last step.
package flow
