package lua

import "strings"

func baseFunctions() map[string]Function {
	nextPair, nextItem := Function(baseNext).Value(), Function(baseNextItem).Value()
	return map[string]Function{
		"assert":   baseAssert,
		"error":    baseError,
		"ipairs":   func(s *State) int { return s.Return(nextItem, s.CheckTable(1).Value(), Int(0)) },
		"next":     baseNext,
		"pairs":    func(s *State) int { return s.Return(nextPair, s.CheckTable(1).Value(), Nil) },
		"pcall":    basePcall,
		"select":   baseSelect,
		"tonumber": baseToNumber,
		"tostring": baseToString,
		"type":     func(s *State) int { return s.Return(typeNames[s.CheckAny(1).Type()]) },
		"unpack":   baseUnpack,
	}
}

// Delegate runs a built-in function in place of the running Go function, on the same arguments.
func (s *State) Delegate(builtin Value) int { return builtin.ref.(*native).run(s) }

func baseAssert(s *State) int {
	if !s.CheckAny(1).IsTrue() {
		s.Raise("%s", s.optionalString(2, "assertion failed!"))
	}
	return s.Top()
}

func baseError(s *State) int {
	value := s.Arg(1)
	if level := s.optionalInt(2, 1); level > 0 && value.isText() {
		value = s.NewString(s.whereAt(level) + value.String())
	}
	panic(&failure{value: value})
}

func baseNext(s *State) int {
	pair, skipped, ok := s.CheckTable(1).next(s.Arg(2))
	s.chargeCopy(skipped * valueSize)
	if !ok {
		s.Raise("invalid key to 'next'")
	}
	if pair.key.IsNil() {
		return s.Return(Nil)
	}
	return s.Return(pair.key, pair.value)
}

// baseNextItem is the iterator of ipairs.
func baseNextItem(s *State) int {
	i := s.CheckInt(2) + 1
	if value := s.CheckTable(1).At(i); !value.IsNil() {
		return s.Return(Int(i), value)
	}
	return 0
}

func basePcall(s *State) int {
	s.CheckAny(1)
	failed := s.protectedCall(s.base)
	if failed != nil && failed.fatal {
		panic(failed)
	} else if failed != nil {
		return s.Return(Bool(false), failed.value)
	}
	s.Push(Nil)
	copy(s.stack[s.base+1:], s.stack[s.base:])
	s.stack[s.base] = Bool(true)
	return s.Top()
}

func baseSelect(s *State) int {
	count := s.Top() - 1
	if s.Arg(1).Type() == TypeString && strings.HasPrefix(s.Arg(1).String(), "#") {
		return s.Return(Int(count))
	}
	i := s.CheckInt(1)
	if i < 0 {
		i += count + 1
	}
	if i < 1 {
		s.ArgError(1, "index out of range")
	}
	return max(0, count-i+1)
}

func baseToNumber(s *State) int {
	var x float64
	var ok bool
	if base := s.optionalInt(2, 10); base == 10 {
		x, ok = s.CheckAny(1).toNumber()
	} else if s.CheckAny(1).isText() { // Lua would fail for the rest, but released scripts got nil
		digits := s.CheckString(1)
		if base < 2 || base > 36 {
			s.ArgError(2, "base out of range")
		}
		x, ok = parseWhole(digits, base)
	}
	if !ok {
		return s.Return(Nil)
	}
	return s.Return(Number(x))
}

func baseToString(s *State) int {
	if s.Arg(1).Type() == TypeString {
		return s.Return(s.Arg(1))
	}
	return s.Return(s.NewString(s.Describe(s.Arg(1))))
}

func baseUnpack(s *State) int {
	t := s.CheckTable(1)
	first, last := s.optionalInt(2, 1), s.optionalInt(3, t.Len())
	count := max(0, last-first+1)
	if count > maxStack {
		s.Raise("too many results to unpack")
	}
	s.reserveStack(count)
	for i := range count {
		s.Push(t.At(first + i))
	}
	return count
}
