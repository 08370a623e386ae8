package stored

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
)

// Leaves returns each number, string, bool and null of a JSON text by its path, such as ".systems[2].ms.mean".
func Leaves(t *testing.T, text []byte) map[string]any {
	t.Helper()
	var root any
	simtest.Must(t, json.Unmarshal(text, &root))
	leaves := map[string]any{}
	addLeaves(leaves, "", root)
	return leaves
}

func addLeaves(leaves map[string]any, path string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			addLeaves(leaves, path+"."+key, inner)
		}
	case []any:
		for i, inner := range value {
			addLeaves(leaves, fmt.Sprintf("%s[%d]", path, i), inner)
		}
	default:
		leaves[path] = value
	}
}
