package soa

import (
	"slices"
	"sync"
)

// A loan is a variable that holds a singleton's value while any access that has asked for that is running.
//
// Readers may run side by side and share the variable, so the first to begin fills it and the last to end clears it.
// No writer can run among them, so they all want the same value.
type loan struct {
	singleton   *component
	variable    address
	fill, clear func()

	mu        sync.Mutex
	borrowers int // how many of those accesses are running
}

// A loanList is a linked list of the loans of one access.
type loanList struct {
	*loan
	next *loanList
}

// Lend copies the singleton's value into a variable whenever the handle's access begins to run, and zeroes the variable
// when it ends. Point it at a field of a compiled rule's env, and the rule can read the singleton. Call it during
// set-up, on a handle from [ReadSingleton] or [WriteSingleton].
//
// Changing the variable does not set the singleton, and a Set during the run does not reach the variable. Only the
// elements of a slice are shared. Several accesses may use one variable for one singleton.
func (s Singleton[T]) Lend(variable *T) {
	if s.access == nil {
		s.c.fail("cannot be lent through a direct handle; declare it with ReadSingleton or WriteSingleton")
	}
	c, w := s.c, s.c.world
	i := slices.IndexFunc(w.loans, func(l *loan) bool { return l.variable == addressOf(variable) })
	if i < 0 {
		i = len(w.loans)
		w.loans = append(w.loans, &loan{
			singleton: c,
			variable:  addressOf(variable),
			fill:      func() { *variable = load[T](c, c.firstColumnOf(c.singleton), 0) },
			clear:     func() { *variable = *pointerTo[T](c.zero) },
		})
	}
	if other := w.loans[i].singleton; other != c {
		c.fail("is lent to the variable that holds %q; give each its own", other.name)
	}
	s.access.loans = &loanList{loan: w.loans[i], next: s.access.loans}
}

func (a *Access) beginLoans() {
	for l := a.loans; l != nil; l = l.next {
		l.mu.Lock()
		if l.borrowers == 0 {
			l.fill()
		}
		l.borrowers++
		l.mu.Unlock()
	}
}

func (a *Access) endLoans() {
	for l := a.loans; l != nil; l = l.next {
		l.mu.Lock()
		l.borrowers--
		if l.borrowers == 0 {
			l.clear()
		}
		l.mu.Unlock()
	}
}
