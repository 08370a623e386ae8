package skein

// DeclaredBytes returns the BytesPerEntity of a scenario's recipe.
func DeclaredBytes(s *Scenario) int { return s.bytesPerEntity }
