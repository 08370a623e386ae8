// Package editor is a window in which a level is built, tuned, played and profiled.
//
// It needs the build tags gl and editor. A program that uses package cli has it as the command
// edit, with the components of its own modules in it. See docs/editor.md.
package editor
