package cli

type editCommand struct {
	Scene string `arg:"" optional:"" help:"A scene file, which need not exist yet."`
	assetsFlag
}
