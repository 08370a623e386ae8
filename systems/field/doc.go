// Package field keeps a number for each cell of a lattice in two or three dimensions: cost, density, scent or grass.
//
// A [Field] is part of the state, so hashes, snapshots and rollback cover it. A system declares that it reads or
// writes one, and sees it through a [View], whose methods a compiled rule can call too.
//
//	To                                   Use
//	look a value up                      View.At, or between the cells' centres View.Sample and View.Gradient
//	paint it                             View.Fill, View.FillBox, View.FillSphere, or View.Values
//	let entities add to it               Field.Deposit
//	count entities afresh in each step   Field.Tally
//	let it spread and fade               Field.Diffuse
//
// Package flow finds the way across a field of costs.
package field
