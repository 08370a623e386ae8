package schema

// Keys are stored in scenes, scripts, snapshots and reports, so the rules in this file can never change.

import "strings"

// SnakeCase returns the key of a component's field: "MaxSpeed" gives "max_speed". An acronym is split from the word
// after it, so "HTTPPort" gives "http_port", but not from a plural, so "UVs" gives "uvs".
func SnakeCase(name string) string { return splitWords(name, '_', true) }

// KebabCase returns the key of a setting: "MaxSpeed" gives "max-speed". An acronym stays joined to the word after
// it, so "HTTPPort" gives "httpport".
func KebabCase(name string) string { return splitWords(name, '-', false) }

// splitWords returns name in lower case, with the separator between its words.
//
// A boundary between words is recognised by the few letters around it, and a letter counts towards one boundary at
// most. So "MaxXPos" is not split after its second X, which has served to end "Max".
func splitWords(name string, separator byte, splitAcronyms bool) string {
	var key strings.Builder
	for name != "" {
		key.WriteByte(name[0])
		used := 1
		if n := boundaryLength(name, splitAcronyms); n > 0 {
			key.WriteByte(separator)
			key.WriteString(name[1:n])
			used = n
		}
		name = name[used:]
	}
	return strings.ToLower(key.String())
}

// boundaryLength returns how many letters show that a word ends with s[0], or 0 if none ends there.
func boundaryLength(s string, splitAcronyms bool) int {
	switch {
	case len(s) < 2 || !isUpper(s[1]):
		return 0
	case isLower(s[0]) || isDigit(s[0]):
		return len("xS") // as in MaxSpeed
	case splitAcronyms && len(s) >= 4 && isUpper(s[0]) && isLower(s[2]) && isLower(s[3]):
		return len("PPor") // as in HTTPPort
	}
	return 0
}

// Only ASCII letters and digits make a boundary.
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }
