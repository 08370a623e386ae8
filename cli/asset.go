package cli

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"

	"github.com/skein/skein"
	"github.com/skein/skein/asset"
	"github.com/skein/skein/internal/format/gltf"
	"github.com/skein/skein/internal/format/importer"
	"github.com/skein/skein/internal/format/obj"
	"github.com/skein/skein/internal/tool/command"
	"github.com/skein/skein/scene"
)

type assetCommand struct {
	Inspect assetInspectCommand `cmd:"" help:"Count what a model holds, and measure it."`
	Import  assetImportCommand  `cmd:"" help:"Give each asset in a folder a .meta file with a UUID."`
}

type assetsFlag struct {
	Assets string `group:"Start" placeholder:"DIR" help:"The asset root (default: a scene's asset_root, or the file's folder)."`
}

type assetInspectCommand struct {
	File string `arg:"" help:"A .gltf, .glb or .obj file."`
	assetsFlag
	JSON bool `help:"Print one line of JSON."`
}

var summaries = asset.NewKind(asset.KindConfig[importer.Summary]{Name: "model"})

func summarize(read func(string, []byte, importer.Source) (*importer.Model, error), extensions ...string) asset.Format[importer.Summary] {
	return asset.Format[importer.Summary]{Extensions: extensions, Read: func(f *asset.File) (*importer.Summary, error) {
		model, err := read(f.Name, f.Data, f)
		if err != nil {
			return nil, err
		}
		return new(model.Summary()), nil
	}}
}

func (c *assetInspectCommand) Run(s *session) error {
	log := s.newLog()
	store := asset.NewStore(slog.New(log))
	summaries.AddFormat(store, summarize(gltf.Read, ".gltf", ".glb"))
	summaries.AddFormat(store, summarize(obj.Read, ".obj"))
	root, path, err := scene.Locate(c.File, c.Assets)
	if err == nil {
		err = store.Open(root)
	}
	var ref asset.Ref[importer.Summary]
	if err == nil {
		ref, _, err = summaries.Load(store, "./"+path)
	}
	if err != nil {
		return command.AsBad(err)
	}
	log.release()
	m := summaries.Find(store, ref)
	if !c.JSON {
		text := fmt.Sprintf("%s\n  nodes       %d\n  meshes      %d\n  primitives  %d\n  triangles   %d\n",
			filepath.Base(c.File), m.Nodes, m.Meshes, m.Primitives, m.Triangles)
		text += fmt.Sprintf("  materials   %d\n  images      %d\n  min         %v\n  max         %v\n",
			m.Materials, m.Images, m.Min, m.Max)
		if len(m.Clips) > 0 {
			text += fmt.Sprintf("  clips       %q\n", m.Clips)
		}
		return s.print(text)
	}
	line, err := json.Marshal(m)
	if err != nil {
		return command.Bad("%s: its vertices lie beyond what a float can hold", c.File)
	}
	return s.print(string(line) + "\n")
}

type assetImportCommand struct {
	Dir string `arg:"" help:"The asset root."`
}

func (c *assetImportCommand) Run(s *session) error {
	log := s.newLog()
	log.release()
	app := skein.New(skein.Config{Workers: 1, Log: log})
	scene.Module.Use(app.Schedule())
	for _, module := range s.Modules {
		_ = module.Require(app.Schedule()) // one that needs settings adds no types of file here
	}
	if err := app.Assets().Open(c.Dir); err != nil {
		return command.AsBad(err)
	}
	imported, err := app.Assets().Import()
	var text strings.Builder
	for _, path := range imported {
		fmt.Fprintln(&text, filepath.Join(c.Dir, path)+".meta")
	}
	if fmt.Fprintf(&text, "%d written\n", len(imported)); err != nil {
		_ = s.print(text.String()) // the other error says more
		return command.AsBad(err)
	}
	return s.print(text.String())
}
