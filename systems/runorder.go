package systems

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// predecessors maps a system to those that Before, After or Then has put ahead of it.
type predecessors map[*System][]*System

// sortSystems puts the systems of a phase in one total order. That is the order of their
// ranks and then of their registration, except that each system's explicit predecessors
// are pulled ahead of it. A system is never pushed back to wait for one.
func (s *Schedule) sortSystems(phase Phase) (order []*System, explicit predecessors, err error) {
	explicit, err = s.explicitPredecessors(phase)
	if err != nil {
		return nil, nil, err
	}
	ranked := slices.Clone(s.systems)
	slices.SortStableFunc(ranked, func(a, b *System) int { return cmp.Compare(a.head.rank, b.head.rank) })
	sorter := topologicalSort{ranked: ranked, explicit: explicit}
	for _, sys := range ranked {
		if sys.phase != phase {
			continue
		}
		if err := sorter.visit(sys.head); err != nil {
			return nil, nil, err
		}
	}
	// The links within chains come last, since the sort takes each chain as one.
	for _, sys := range sorter.order {
		if sys.next != nil {
			explicit[sys.next] = []*System{sys}
		}
	}
	return sorter.order, explicit, nil
}

// explicitPredecessors resolves the names given to Before and After. Each edge goes from the
// last system of one chain to the first of another.
func (s *Schedule) explicitPredecessors(phase Phase) (predecessors, error) {
	explicit := predecessors{}
	for _, sys := range s.systems {
		if sys.phase != phase {
			continue
		}
		for _, name := range sys.before {
			later, err := sys.peer(name)
			if err != nil {
				return nil, err
			}
			explicit[later.head] = append(explicit[later.head], sys.tail())
		}
		for _, name := range sys.after {
			earlier, err := sys.peer(name)
			if err != nil {
				return nil, err
			}
			explicit[sys.head] = append(explicit[sys.head], earlier.tail())
		}
	}
	return explicit, nil
}

// peer returns the system with a name in the phase of sys.
func (sys *System) peer(name string) (*System, error) {
	other := sys.schedule.System(name)
	if other == nil || other.phase != sys.phase {
		return nil, fmt.Errorf("system %q is ordered against %q, but the %v phase has no such system",
			sys.name, name, sys.phase)
	}
	return other, nil
}

// tail returns the last system of the chain that sys is in.
func (sys *System) tail() *System {
	last := sys
	for last.next != nil {
		last = last.next
	}
	return last
}

// A topologicalSort is a depth-first search over chains, each of which is known by its head.
type topologicalSort struct {
	ranked   []*System    // all systems, in the order that decides whatever the edges leave open
	explicit predecessors // the edges
	path     []*System    // the heads whose visits are under way, to find a cycle
	order    []*System    // the result so far
}

// visit appends a chain to the order, after all that must precede it.
func (t *topologicalSort) visit(head *System) error {
	if i := slices.Index(t.path, head); i >= 0 {
		return cycleError(t.path[i:])
	}
	if slices.Contains(t.order, head) {
		return nil
	}
	t.path = append(t.path, head)
	// Going by rank makes the result independent of the order in which the edges were given.
	for _, earlier := range t.ranked {
		if !slices.Contains(t.explicit[head], earlier) {
			continue
		}
		if err := t.visit(earlier.head); err != nil {
			return err
		}
	}
	t.path = t.path[:len(t.path)-1]
	for sys := head; sys != nil; sys = sys.next {
		t.order = append(t.order, sys)
	}
	return nil
}

// cycleError names systems of which each runs after the next, and the last after the first.
func cycleError(members []*System) error {
	var names []string
	for _, sys := range members {
		names = append(names, fmt.Sprintf("%q", sys.name))
	}
	names = append(names, names[0])
	return fmt.Errorf("the systems are ordered in a cycle: %s; remove a Before or After",
		strings.Join(names, " runs after "))
}
