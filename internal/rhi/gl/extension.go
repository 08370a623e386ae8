package gl

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	comment = regexp.MustCompile(`//.*|(?s:/\*.*?\*/)`)

	// The groups are the directive's name and the word after it.
	directive = regexp.MustCompile(`^\s*#\s*(\w+)\s*(\w*)`)
)

// hoistExtensions takes the #extension directives out of a user's code. GLSL wants them before any declaration, and
// the structs that the code needs are declarations.
//
// A directive may depend on conditions and macros, so the head has a copy of those, and ends by undefining the
// macros. Both parts keep the user's line numbers.
func hoistExtensions(source string) (head, body string) {
	if !strings.Contains(source, "extension") {
		return "", source
	}
	code := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(source)
	code = comment.ReplaceAllStringFunc(code, func(text string) string {
		return " " + strings.Repeat("\n", strings.Count(text, "\n"))
	})
	lines := strings.Split(code, "\n")
	var hoisted, undefine strings.Builder
	found := false
	for i := 0; i < len(lines); i++ {
		words := directive.FindStringSubmatch(lines[i])
		if words == nil {
			hoisted.WriteString("\n")
			continue
		}
		first := i
		for strings.HasSuffix(lines[i], `\`) && i+1 < len(lines) {
			i++
		}
		whole := lines[first : i+1]
		switch words[1] {
		case "extension":
			found = true
			hoisted.WriteString(strings.Join(whole, "\n") + "\n")
			clear(whole)
		case "define":
			undefine.WriteString("#undef " + words[2] + "\n")
			fallthrough
		case "undef", "if", "ifdef", "ifndef", "elif", "else", "endif":
			hoisted.WriteString(strings.Join(whole, "\n") + "\n")
		default:
			hoisted.WriteString(strings.Repeat("\n", len(whole)))
		}
	}
	if !found {
		return "", source
	}
	head = "#line 1\n" + hoisted.String() + "#line " + strconv.Itoa(ownLines) + "\n" + undefine.String()
	return head, strings.Join(lines, "\n")
}
