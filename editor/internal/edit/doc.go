// Package edit is a scene that is being edited: its changes, their undoing, its file, and playing it. It has no
// user interface.
//
// A [Document] holds the scene in one world, and while it plays in two:
//
//	editing App                             game App, new for each Play
//	  EditFrame                               Frame
//	    │                                       │
//	    ▼             written as a scene        ▼
//	  edited world ─────────────────────────▶ played world
//	  undo history    and loaded, at Play     dropped at Stop, or when a system fails
//
// The game is an ordinary [skein.App] that loads what saving would write, so it runs as the finished game will.
// Nothing that it does can reach the edited world, which is why Stop has nothing to restore.
//
// The edited world is not the editing App's own. An App runs the start and stop phases on its world, and ends for
// good when a system fails, and the edits and their history must be safe from both. So that App has one system,
// which runs the edit and frame phases of the edited world and keeps their failure to itself.
package edit
