package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"log/slog"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/tool/command"
	"github.com/skein/skein/scene"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/transform"
)

type sceneCommand struct {
	Import  sceneImportCommand  `cmd:"" help:"Make a scene from a glTF or OBJ model, or from Unity XML."`
	Inspect sceneInspectCommand `cmd:"" help:"Check a scene, and list its entities."`
}

type sceneImportCommand struct {
	File       string `arg:"" help:"A .gltf, .glb, .obj or .xml file."`
	Output     string `short:"o" required:"" placeholder:"SCENE.json" help:"The scene to write."`
	Assets     string `placeholder:"DIR" help:"The asset root, into which files from outside are copied (default: the output's folder)."`
	Manifest   string `placeholder:"F.asset" help:"Unity's list of assets (default: the one beside the XML, or above it)."`
	LeftHanded bool   `help:"The XML has Unity's own coordinates."`
}

func (c *sceneImportCommand) Run(s *session) error {
	file, err := open(c.File)
	if err != nil {
		return err
	}
	_ = file.Close() // it was only to see that it is there
	log := s.newLog()
	if err = scene.Import(c.File, c.Output, scene.ImportOptions{Assets: c.Assets, Manifest: c.Manifest, LeftHanded: c.LeftHanded, Log: slog.New(log)}); err == nil {
		log.release()
	}
	return command.AsBad(err)
}

type sceneInspectCommand struct {
	Scene string `arg:"" help:"A scene file."`
	assetsFlag
	JSON bool `help:"Print one line of JSON."`
}

type inspected struct {
	ID         uint64     `json:"id,string,omitempty"`
	Name       string     `json:"name"`
	Parent     uint64     `json:"parent,string,omitempty"`
	Position   [3]float32 `json:"world_position"`
	Components []string   `json:"components"`
}

func (c *sceneInspectCommand) Run(s *session) error {
	scenario, err := skein.FromFile(c.Scene, s.Modules...)
	if err != nil {
		return err
	}
	log := s.newLog()
	app := skein.New(skein.Config{Log: log})
	m := scene.Module.Use(app.Schedule())
	var loaded *scene.Instance
	m.Loaded.Listen("inspect", func(in *scene.Instance) error {
		loaded = in
		return nil
	})
	if _, err := scenario.Start(app, skein.Options{Assets: c.Assets, Entities: new(0)}); err != nil {
		return err
	}
	log.release()
	entities := make([]inspected, len(loaded.Entities))
	for i, e := range loaded.Entities {
		entities[i] = inspect(app.World(), m, e)
	}
	if err := app.Stop(); err != nil {
		return err
	}
	if c.JSON {
		line, err := json.Marshal(map[string][]inspected{"entities": entities})
		if err != nil {
			return command.Bad("%s has a position that is not finite; inspect it without --json to see which", c.Scene)
		}
		return s.print(string(line) + "\n")
	}
	out := bufio.NewWriter(s.stdout)
	for _, e := range entities {
		fmt.Fprintf(out, "%d %q at %v: %q\n", e.ID, e.Name, e.Position, e.Components)
	}
	fmt.Fprintf(out, "%d entities\n", len(entities))
	return out.Flush()
}

func inspect(w *soa.World, m *scene.Manager, e soa.Entity) (found inspected) {
	p := transform.PosesOf(w)
	at, _ := p.Position.Get(e)
	if matrix, ok := p.Matrix.Get(e); ok {
		at = matrix.Origin
	}
	parent, _ := p.Parent.Get(e)
	found.ID, _ = m.ID.Get(e)
	found.Name, _ = m.Name.Get(e)
	found.Parent, _ = m.ID.Get(parent)
	found.Position, found.Components = [3]float32{at.X + 0, at.Y + 0, at.Z + 0}, []string{}
	for _, c := range w.Edit(e).Components() {
		if !c.Is(soa.Hidden) && c != m.Name.Schema && c != p.Parent.Schema {
			found.Components = append(found.Components, c.Name())
		}
	}
	return found
}
