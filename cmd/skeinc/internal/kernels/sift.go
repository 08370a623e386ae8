package main

import "github.com/skein/skein/cmd/skeinc/internal/ir"

// A maskList is the masks of one group after another.
type maskList struct {
	first place
	done  *ir.Var // the words of the groups so far
}

func (u *unit) newMaskList(first place) maskList {
	return maskList{first: first, done: u.Var(u.word(0))}
}

// at returns the mask of the group at hand's vector that begins at a lane.
func (m maskList) at(lane int) place {
	u := m.first.u
	return m.first.by(u.Get(m.done)).plus(lane / u.lanes)
}

func (m maskList) next() {
	u := m.first.u
	u.increase(m.done, u.word(groupLanes/u.lanes))
}

// overList calls body with each entry of the parameter list.
func overList(u *unit, body func(entry value, masks maskList)) {
	masks := u.newMaskList(u.param("query").field("masks").first())
	u.loop(u.word(0), u.param("list").length(), 1, func(i value) {
		body(u.param("list").first().by(i).word(), masks)
		masks.next()
	})
}

// A test returns the lanes in which some boxes or points pass a query. load takes them from their radii or layers.
type test func(other boxes, load func(first place) value) value

// eachTest makes body twice. Most queries have no seams, radii or layers, and take the one that does not look for those
// at every vector.
func eachTest(u *unit, body func(passes test)) {
	query, src := u.param("query"), u.param("src")
	own := loadBox(query.field("Box"), place.splat)
	reach := limit{
		plain:  query.field("Radius2").splat(),
		reach:  query.field("Reach").splat,
		wanted: query.field("Wanted").splat,
	}
	u.variants(u.add(query.field("Space").field("Periodic").word(), hasExtras(u, src)), func(extras bool) {
		body(func(other boxes, load func(place) value) value {
			if !extras {
				return u.atMost(openDistance2(u, own, other), reach.plain)
			}
			return u.atMost(distance2(u, query.field("Space"), own, other), reach.of(u, src, load))
		})
	})
}

func descend(u *unit) {
	nodes := u.param("src").field("Nodes").first()
	eachTest(u, func(passes test) {
		overList(u, func(index value, masks maskList) {
			node := nodes.by(index)
			for lane := range u.vectors {
				near := passes(inNode(node, lane), func(first place) value { return first.by(index).at(lane).load() })
				used := u.less(u.integer(-1), node.field("Children").at(lane).load())
				masks.at(lane).store(u.maskBits(u.and(used, near)))
			}
		})
	})
	n := u.Var(u.word(0))
	overList(u, func(index value, masks maskList) {
		children := nodes.by(index).field("Children")
		for lane := range u.vectors {
			u.appendLanes(masks.at(lane).word(), n, output{u.param("dst").first(), children.at(lane).load()})
		}
	})
	u.setResult(u.Get(n))
}

// groups finds the points of a group.
type groups struct {
	starts  place
	numbers [groupLanes]value // by the first lane of a vector
}

func newGroups(u *unit) (g groups) {
	g.starts = u.param("starts").first()
	for lane := range u.vectors {
		g.numbers[lane] = u.numbers(lane)
	}
	return g
}

// slots returns the places of the points in one of a group's vectors.
func (g *groups) slots(group value, lane int) value {
	return g.starts.u.add(g.starts.by(group).splat(), g.numbers[lane])
}

// live returns the lanes of that vector that belong to the group.
func (g *groups) live(group value, lane int) value {
	return g.starts.u.less(g.slots(group, lane), g.starts.by(group).plus(1).splat())
}

// appendSlots appends the places of a group's points that have passed to the parameter dst.
func (g *groups) appendSlots(group value, masks maskList, n *ir.Var) {
	u := g.starts.u
	for lane := range u.vectors {
		u.appendLanes(masks.at(lane).word(), n, output{u.param("dst").first(), g.slots(group, lane)})
	}
}

func sift(u *unit) {
	points, g := u.param("src").field("Points").columns(), newGroups(u)
	eachTest(u, func(passes test) {
		overList(u, func(group value, masks maskList) {
			first := g.starts.by(group).word()
			for lane := range u.vectors {
				near := passes(inPoints(points, loader(first, lane)), loader(first, lane))
				masks.at(lane).store(u.maskBits(u.and(g.live(group, lane), near)))
			}
		})
	})
	n := u.Var(u.word(0))
	overList(u, func(group value, masks maskList) { g.appendSlots(group, masks, n) })
	u.setResult(u.Get(n))
}
