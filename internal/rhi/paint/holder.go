package paint

// Holder lets a public type own a [List] without offering it to programs. A type that embeds a Holder gains no
// exported method, and only code that can import this package can get at the list, through [Of].
//
// The triangles are not public because their layout and their glyph atlas are a contract with the renderer's back
// ends, which must stay free to change.
type Holder struct{ list List }

func (h *Holder) held() *List { return &h.list }

// Owner is a pointer to a struct that embeds a [Holder], such as gfx.Canvas.
type Owner interface{ held() *List }

// Of returns an owner's list.
func Of(owner Owner) *List { return owner.held() }

// In is [Of] for the owner's own methods, which can name the holder. It makes no call through an interface, so that
// they stay small enough to be inlined.
func In(h *Holder) *List { return &h.list }
