package systems

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skein/skein/soa"
)

// sequence puts the systems of a phase in one order: that of their registration, but
// with each preceded by those that it was told to follow. It also returns those.
func (s *Schedule) sequence(phase Phase) (order []*System, told map[*System][]*System, err error) {
	if told, err = s.constraints(phase); err != nil {
		return nil, nil, err
	}
	ranked := slices.Clone(s.systems)
	slices.SortStableFunc(ranked, func(a, b *System) int { return a.head.rank - b.head.rank })
	var path []*System
	var visit func(head *System) error
	visit = func(head *System) error {
		if i := slices.Index(path, head); i >= 0 {
			return cycleError(path[i:])
		}
		if slices.Contains(order, head) {
			return nil
		}
		path = append(path, head)
		for _, earlier := range ranked {
			if slices.Contains(told[head], earlier) {
				if err := visit(earlier.head); err != nil {
					return err
				}
			}
		}
		path = path[:len(path)-1]
		for stage := head; stage != nil; stage = stage.next {
			if order = append(order, stage); stage.next != nil {
				told[stage.next] = []*System{stage}
			}
		}
		return nil
	}
	for _, sys := range ranked {
		if sys.phase == phase && err == nil {
			err = visit(sys.head)
		}
	}
	return order, told, err
}

// constraints maps the first stage of each system to the last stages of those that must
// precede it.
func (s *Schedule) constraints(phase Phase) (map[*System][]*System, error) {
	told := map[*System][]*System{}
	for _, sys := range s.systems {
		if sys.phase != phase {
			continue
		}
		for i, name := range slices.Concat(sys.before, sys.after) {
			first, second := sys, s.System(name)
			if second == nil || second.phase != phase {
				return nil, fmt.Errorf("system %q is ordered against %q, but the %v phase has no such system", sys.name, name, phase)
			}
			if i >= len(sys.before) {
				first, second = second, first
			}
			for first.next != nil {
				first = first.next
			}
			told[second.head] = append(told[second.head], first)
		}
	}
	return told, nil
}

func cycleError(members []*System) error {
	var names []string
	for _, sys := range append(slices.Clip(members), members[0]) {
		names = append(names, fmt.Sprintf("%q", sys.name))
	}
	return fmt.Errorf("the systems are ordered in a cycle: %s; remove a Before or After", strings.Join(names, " runs after "))
}

// reasonToWait says why sys cannot begin until an earlier system has ended, or is empty.
func reasonToWait(sys, earlier *System, told []*System) string {
	over, conflict := sys.access.Conflict(earlier.access)
	switch {
	case slices.Contains(told, earlier):
		return "told to"
	case conflict && over == (soa.Schema{}):
		return "exclusive access"
	case conflict:
		return "both use " + over.Name()
	case sys.access == earlier.access:
		return "they share an access"
	}
	return ""
}
