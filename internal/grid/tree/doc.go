// Package tree is the neighbour index beneath packages spatial and nearby: a bounding volume
// hierarchy with 16 children to a node, rebuilt from nothing for each set of points.
//
// Package pack sorts the points into compact groups of up to 16. The centres of those groups'
// boxes are packed in the same way into nodes, and so on up, as in a packed R-tree:
//
//	level 1   [ node: 16 boxes            ] [ node ]     and so on, up to one root
//	              |         \
//	level 0   [ node: 16 boxes ] [ node ] ...            a lane for each group
//	              |      \
//	groups    |x x x … x|x x x … x|x x … x|              runs of slots in the columns of points
//
// Queries know only boxes, so their cost follows what lies near them, whatever the shape of the
// whole. One vector operation tests a node's children, or a group's points. Each child also has the
// largest radius, the union of the layers and the least id below it, which prune in their turn.
//
// There are two ways to ask:
//
//   - A single query walks down from the root. See within.go, nearest.go, along.go and cull.go.
//   - A [Sweep] asks for every point, a group at a time. The group's 16 points share one walk and
//     one list of [Candidates], or for their nearest one packet. See sweep.go. The candidates are
//     then tested and listed (list.go), or handed to a rule's kernel (group.go and narrow.go).
//
// Every test of a box repeats the arithmetic of the exact test of a point, which is monotonic, so
// answers are those of comparing every pair. Walks take children in the order of their lanes, so
// neighbours come in one order that follows from the points alone.
package tree
