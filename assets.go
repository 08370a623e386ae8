package skein

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// assetsOf returns how to find a recipe's folder of assets, given how many calls up its
// definition is. A packed game has an archive in its place.
func assetsOf(folder string, skip int) func() string {
	_, source, _, _ := runtime.Caller(skip + 1)
	return func() string {
		if folder == "" {
			return ""
		}
		program, _ := os.Executable() // then there is no archive either
		archive := strings.TrimSuffix(program, ".exe") + ".pack"
		for _, place := range []string{archive, filepath.Join(filepath.Dir(source), folder), folder} {
			if _, err := os.Stat(place); err == nil {
				return place
			}
		}
		if !filepath.IsAbs(source) { // it was built to be shipped
			return archive
		}
		return folder
	}
}
