package rhi

import "fmt"

// Table keeps a back end's resources, and puts off freeing them.
type Table[T any] struct {
	items   []*T // by handle, less 1
	unused  []Resource
	retired []Resource
}

// Add returns a handle to item.
func (t *Table[T]) Add(item *T) Resource {
	if n := len(t.unused); n > 0 {
		r := t.unused[n-1]
		t.items[r-1], t.unused = item, t.unused[:n-1]
		return r
	}
	t.items = append(t.items, item)
	return Resource(len(t.items))
}

// Get returns what a handle stands for.
func (t *Table[T]) Get(r Resource) *T {
	if r == 0 || t.items[r-1] == nil {
		panic(fmt.Sprintf("rhi: resource %d was freed or never made", r))
	}
	return t.items[r-1]
}

// Release marks a resource, if it is one, for the next Collect.
func (t *Table[T]) Release(r Resource) {
	if r != 0 {
		t.retired = append(t.retired, r)
	}
}

// Collect frees what has been released, in that order.
func (t *Table[T]) Collect(free func(*T)) {
	for _, r := range t.retired {
		free(t.Get(r))
		t.items[r-1], t.unused = nil, append(t.unused, r)
	}
	t.retired = t.retired[:0]
}

// Close frees everything, and returns how many resources had not been released.
func (t *Table[T]) Close(free func(*T)) (leaked int) {
	t.Collect(free)
	for _, item := range t.items {
		if item != nil {
			free(item)
			leaked++
		}
	}
	*t = Table[T]{}
	return leaked
}
