package asset

import "sync"

// labels maps the UUID of each label that the process has met to its name. See private.AssetKind.
//
// Like the numbering of references, it belongs to no store, since [Kind.Named] has none.
var labels sync.Map

// label returns the UUID of a label, and remembers how that is spelt.
func label(kind, name string) UUID {
	id := derive(kind, name)
	labels.Store(id, name)
	return id
}

// labelName returns the name of a label, or false if the UUID is of none that the process has met.
func labelName(id UUID) (string, bool) {
	value, _ := labels.Load(id)
	name, ok := value.(string)
	return name, ok
}

// resolveLabel is [Store.Resolve] for a label. One whose name was unknown when it was saved is spelt as its UUID.
func resolveLabel(kind, text string) UUID {
	var id UUID
	if id.UnmarshalText([]byte(text)) == nil && id.String() == text {
		return id
	}
	return label(kind, text)
}
