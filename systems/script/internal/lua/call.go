package lua

import "slices"

// These limits keep Go's own stack far from overflowing.
const (
	maxDepth     = 20_000  // calls, as in Lua
	maxReentries = 200     // calls through pcall and table.sort, as in Lua
	maxStack     = 1 << 20 // values
)

// A frame is one call that has not yet returned.
type frame struct {
	function  *closure // nil for a Go function
	base      int      // where its parameters start on the stack
	varargs   int      // how many values of ... lie just below base
	line      int      // of what it is running
	tailCalls int      // how many frames it has replaced
	callee    *site    // the call that it is making, for messages
}

// A prototype is a compiled function.
type prototype struct {
	body       *block
	parameters int
	slots      int // for parameters and locals
	weight     int // towards maxDepth; above 1 if its syntax nests very deeply, as that takes Go's stack too
	variadic   bool
	needsArg   bool // it reads its extra arguments from the table arg, as in Lua 5.0
	captures   []capture
}

// A capture says where a new closure finds one of its upvalues.
type capture struct {
	isLocal bool // index is a slot of the enclosing function, and not one of its upvalues
	index   int
}

type closure struct {
	*prototype
	upvalues []*upvalue
	mark     mark
}

// An upvalue is a local that closures share. It stays on the stack until its block ends, and then moves here.
type upvalue struct {
	at    int // on the stack, or -1 once it has moved
	value Value
}

func (s *State) variable(u *upvalue) *Value {
	if u.at >= 0 {
		return &s.stack[u.at]
	}
	return &u.value
}

func (s *State) newClosure(p *prototype) Value {
	s.allocate(objectSize * (1 + len(p.captures)))
	c := &closure{prototype: p, upvalues: make([]*upvalue, len(p.captures))}
	for i, from := range p.captures {
		if from.isLocal {
			c.upvalues[i] = s.openUpvalue(s.base + from.index)
		} else {
			c.upvalues[i] = s.function.upvalues[from.index]
		}
	}
	return Value{ref: c}
}

func (s *State) openUpvalue(at int) *upvalue {
	i := len(s.open)
	for ; i > 0 && s.open[i-1].at >= at; i-- {
		if s.open[i-1].at == at {
			return s.open[i-1]
		}
	}
	s.open = slices.Insert(s.open, i, &upvalue{at: at})
	return s.open[i]
}

// closeUpvalues ends the scope of the locals from a place on the stack upwards.
func (s *State) closeUpvalues(from int) {
	for last := len(s.open) - 1; last >= 0 && s.open[last].at >= from; last-- {
		u := s.open[last]
		u.value = s.stack[u.at]
		u.at = -1
		s.open[last] = nil
		s.open = s.open[:last]
	}
}

// Push adds a value to the stack.
func (s *State) Push(v Value) { s.stack = append(s.stack, v) }

// resize cuts the stack to a length, or fills it up with nils.
func (s *State) resize(length int) {
	for len(s.stack) < length {
		s.Push(Nil)
	}
	s.stack = s.stack[:length]
}

// takeFirst removes the values from a place on the stack upwards, and returns the first of them, or nil.
func (s *State) takeFirst(at int) Value {
	first := Nil
	if at < len(s.stack) {
		first = s.stack[at]
	}
	s.stack = s.stack[:at]
	return first
}

// moveDown moves the values from a place on the stack upwards to a lower place.
func (s *State) moveDown(to, from int) {
	count := len(s.stack) - from
	for i := range count {
		s.stack[to+i] = s.stack[from+i]
	}
	s.stack = s.stack[:to+count]
}

// call replaces the function at a place on the stack, and the arguments above it, with its results.
func (s *State) call(at int) {
	switch f := s.stack[at].ref.(type) {
	case *closure:
		s.callClosure(f, at)
	case *native:
		s.callNative(f.run, at, at+1)
	default:
		s.typeError("call", s.stack[at], s.callee)
	}
}

// callNative runs a Go function on the arguments from base upwards, and leaves its results from at upwards.
func (s *State) callNative(f Function, at, base int) {
	s.callers = append(s.callers, s.frame)
	s.frame = frame{base: base}
	count := f(s)
	s.moveDown(at, len(s.stack)-count)
	s.leave()
}

func (s *State) leave() {
	s.frame = s.callers[len(s.callers)-1]
	s.callers = s.callers[:len(s.callers)-1]
}

func (s *State) callClosure(f *closure, at int) {
	depth := s.depth
	if depth >= maxDepth || len(s.stack) > maxStack {
		s.Raise("stack overflow")
	}
	s.callers = append(s.callers, s.frame)
	for tailCalls := 0; ; tailCalls++ {
		s.depth = depth + f.weight
		s.frame = frame{function: f, base: at + 1, tailCalls: tailCalls}
		s.bindArguments()
		how := f.body.run(s)
		if how == proceed {
			s.returned = len(s.stack)
		}
		s.moveDown(at, s.returned)
		if how != tailCall {
			break
		}
		f = s.stack[at].ref.(*closure)
	}
	s.depth = depth
	s.leave()
}

// bindArguments turns the arguments of a new frame into its parameters, and makes room for its locals.
func (s *State) bindArguments() {
	f := s.function
	first := s.base
	if extra := len(s.stack) - first - f.parameters; extra > 0 && f.variadic {
		s.varargs = extra
		s.base = len(s.stack)
		s.stack = append(s.stack, s.stack[first:first+f.parameters]...)
	} else if extra > 0 {
		s.stack = s.stack[:first+f.parameters]
	}
	s.resize(s.base + f.slots)
	if f.needsArg {
		arg := s.NewTable()
		s.stack[s.base+f.parameters] = arg.Value()
		s.setList(arg, 1, s.extraArguments())
		s.Set(arg, oneByte['n'], Int(s.varargs))
	}
}

func (s *State) extraArguments() []Value { return s.stack[s.base-s.varargs : s.base] }

// callBack is call for a Go function that calls Lua.
func (s *State) callBack(at int) {
	if s.reentries >= maxReentries {
		s.Raise("stack overflow")
	}
	s.reentries++
	s.call(at)
	s.reentries--
}

// protectedCall is callBack, but returns an error. The function and its arguments are then gone from the stack.
func (s *State) protectedCall(at int) (failed *failure) {
	caller, callers, depth, reentries := s.frame, len(s.callers), s.depth, s.reentries
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		var isLua bool
		if failed, isLua = cause.(*failure); !isLua {
			failed = s.panicked(cause)
		}
		s.closeUpvalues(at)
		s.stack = s.stack[:at]
		s.frame = caller
		s.callers = s.callers[:callers]
		s.depth = depth
		s.reentries = reentries
	}()
	s.callBack(at)
	return nil
}

// operate calls an operator of userdata, and returns its first result.
func (s *State) operate(f Function, operands ...Value) Value {
	at := len(s.stack)
	for _, v := range operands {
		s.Push(v)
	}
	s.callee = nil
	s.callNative(f, at, at)
	return s.takeFirst(at)
}
