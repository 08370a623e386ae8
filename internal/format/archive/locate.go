package archive

import (
	"os"
	"path/filepath"
	"strings"
)

// Locate returns where the running program's assets are, given the folder that one of its source files names.
// That is the first of these to exist:
//
//  1. an archive beside the program, with its name and the extension .pack
//  2. the folder beside the source file
//  3. the folder in the working directory
//
// If none does, it returns the one that the error should name. With no folder there are no assets, and it returns "".
func Locate(folder, sourceFile string) string {
	if folder == "" {
		return ""
	}
	program, _ := os.Executable() // if that is unknown, there is no archive to find either
	packed := strings.TrimSuffix(program, ".exe") + ".pack"
	for _, place := range []string{packed, filepath.Join(filepath.Dir(sourceFile), folder), folder} {
		if _, err := os.Stat(place); err == nil {
			return place
		}
	}
	if !filepath.IsAbs(sourceFile) { // it was built with -trimpath, to be shipped
		return packed
	}
	return folder
}
