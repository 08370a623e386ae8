package bench

import (
	"slices"

	"github.com/skein/skein/systems/flock"
	"github.com/skein/skein/vec"
)

type boid struct {
	position, velocity vec.Vec3
	id                 int32 // its place at the start, which sorting changes
}

// usualFlock is the standard flock without Skein, in a cubic box at least three radii wide.
type usualFlock struct {
	flock.Settings
	boids, spare []boid
	side         int // cells along an axis

	cellOf, starts []int32   // for sortedStep
	lists          [][]int32 // for unsortedStep: the boids in each cell
}

func newUsualFlock(settings flock.Settings, boids []boid) *usualFlock {
	side := int(settings.Size.X / settings.Radius)
	return &usualFlock{
		Settings: settings,
		boids:    slices.Clone(boids),
		spare:    make([]boid, len(boids)),
		side:     side,
		cellOf:   make([]int32, len(boids)),
		starts:   make([]int32, side*side*side+2),
		lists:    make([][]int32, side*side*side),
	}
}

func (f *usualFlock) cell(p vec.Vec3) (x, y, z int) {
	scale, last := float32(f.side)/f.Size.X, f.side-1
	return min(int(p.X*scale), last), min(int(p.Y*scale), last), min(int(p.Z*scale), last)
}

// across returns a cell's index within the box, and where its image lies.
func (f *usualFlock) across(cell int) (index int, shift float32) {
	switch {
	case cell < 0:
		return cell + f.side, -f.Size.X
	case cell >= f.side:
		return cell - f.side, f.Size.X
	}
	return cell, 0
}

// sortedStep is the fastest way that we know in plain Go. The boids stay sorted from step to
// step, and three cells side by side are one run of memory.
func (f *usualFlock) sortedStep() {
	for i := range f.boids {
		x, y, z := f.cell(f.boids[i].position)
		f.cellOf[i] = int32((z*f.side+y)*f.side + x)
	}
	sortByCell(f.spare, f.boids, f.cellOf, f.starts)
	onEachCore(len(f.boids), func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			f.boids[i] = f.advanceSorted(&f.spare[i])
		}
	})
}

func (f *usualFlock) advanceSorted(b *boid) boid {
	var s sums
	cx, cy, cz := f.cell(b.position)
	first, end := max(cx-1, 0), min(cx+2, f.side)
	for dz := -1; dz <= 1; dz++ {
		z, shiftZ := f.across(cz + dz)
		for dy := -1; dy <= 1; dy++ {
			y, shiftY := f.across(cy + dy)
			row := f.starts[(z*f.side+y)*f.side:]
			from := b.position.Sub(vec.Vec3{Y: shiftY, Z: shiftZ})
			f.addRun(&s, b, from, f.spare[row[first]:row[end]])
			switch cx {
			case 0:
				from.X += f.Size.X
				f.addRun(&s, b, from, f.spare[row[f.side-1]:row[f.side]])
			case f.side - 1:
				from.X -= f.Size.X
				f.addRun(&s, b, from, f.spare[row[0]:row[1]])
			}
		}
	}
	return f.moved(b, &s)
}

func (f *usualFlock) addRun(s *sums, self *boid, from vec.Vec3, run []boid) {
	radius2, personal2 := f.Radius*f.Radius, f.Personal*f.Personal
	for j := range run {
		other := &run[j]
		d := other.position.Sub(from)
		if d2 := d.LengthSquared(); d2 < radius2 && other != self {
			s.count++
			s.offset = s.offset.Add(d)
			s.velocity = s.velocity.Add(other.velocity)
			if d2 < personal2 {
				s.push = s.push.Add(d.Scale(1 - d2/personal2))
			}
		}
	}
}

// unsortedStep is the way that the flock is most often written.
func (f *usualFlock) unsortedStep() {
	for i := range f.lists {
		f.lists[i] = f.lists[i][:0]
	}
	for i := range f.boids {
		x, y, z := f.cell(f.boids[i].position)
		list := &f.lists[(z*f.side+y)*f.side+x]
		*list = append(*list, int32(i))
	}
	onEachCore(len(f.boids), func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			f.spare[i] = f.advanceUnsorted(&f.boids[i])
		}
	})
	f.boids, f.spare = f.spare, f.boids
}

func (f *usualFlock) advanceUnsorted(b *boid) boid {
	var s sums
	cx, cy, cz := f.cell(b.position)
	for dz := -1; dz <= 1; dz++ {
		z, shiftZ := f.across(cz + dz)
		for dy := -1; dy <= 1; dy++ {
			y, shiftY := f.across(cy + dy)
			for dx := -1; dx <= 1; dx++ {
				x, shiftX := f.across(cx + dx)
				from := b.position.Sub(vec.Vec3{X: shiftX, Y: shiftY, Z: shiftZ})
				f.addList(&s, b, from, f.lists[(z*f.side+y)*f.side+x])
			}
		}
	}
	return f.moved(b, &s)
}

// addList repeats the body of addRun, since Go would not inline a shared one.
func (f *usualFlock) addList(s *sums, self *boid, from vec.Vec3, list []int32) {
	radius2, personal2 := f.Radius*f.Radius, f.Personal*f.Personal
	for _, j := range list {
		other := &f.boids[j]
		d := other.position.Sub(from)
		if d2 := d.LengthSquared(); d2 < radius2 && other != self {
			s.count++
			s.offset = s.offset.Add(d)
			s.velocity = s.velocity.Add(other.velocity)
			if d2 < personal2 {
				s.push = s.push.Add(d.Scale(1 - d2/personal2))
			}
		}
	}
}

func (f *usualFlock) moved(b *boid, s *sums) boid {
	v := steer(&f.Settings, b.velocity, s.count, s.offset, s.velocity, s.push)
	return boid{position: f.Size.Wrap(b.position.Add(v.Scale(dt))), velocity: v, id: b.id}
}

// sums is what a boid adds up over its neighbours.
type sums struct {
	count                  int
	offset, velocity, push vec.Vec3
}

// steer turns the sums over n neighbours into a new velocity.
func steer(s *flock.Settings, v vec.Vec3, n int, offset, velocity, push vec.Vec3) vec.Vec3 {
	if n > 0 {
		share := 1 / float32(n)
		cohesion := offset.Scale(s.Cohesion * share)
		alignment := velocity.Scale(share).Sub(v).Scale(s.Alignment)
		v = v.Add(cohesion.Add(alignment).Sub(push.Scale(s.Separation)).Scale(dt))
	}
	if speed := v.Length(); speed > 0 {
		return v.Scale(vec.Clamp(speed, s.MinSpeed, s.MaxSpeed) / speed)
	}
	return v
}
