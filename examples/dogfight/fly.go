package main

import (
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/audio"
	"github.com/skein/skein/systems/physics"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

const (
	shotSpeed  = 170
	playerSide = 1 // the layers of the spheres; the ground has 0
	enemySide  = 2
)

// readKeys takes the player's controls over from the script.
func (g *game) readKeys() func(in *systems.Input) controls {
	d := g.schedule.Device()
	left, right := d.Action("turn left", systems.KeyLeft, systems.KeyA), d.Action("turn right", systems.KeyRight, systems.KeyD)
	climb, dive, fire := d.Action("climb", systems.KeyUp, systems.KeyW), d.Action("dive", systems.KeyDown, systems.KeyS), d.Action("fire", systems.KeySpace)
	return func(in *systems.Input) controls {
		level := func(k systems.Key) float32 {
			if in.Down(k) {
				return 1
			}
			return 0
		}
		return controls{level(right) - level(left), level(climb) - level(dive), in.Down(fire) || in.Pressed(fire)}
	}
}

func (g *game) addFlying() {
	q, keys := new(soa.Query).Without(g.Hidden), g.readKeys()
	own, stick, position := soa.Write(q, g.plane), soa.Read(q, g.controls), soa.Read(q, g.Position)
	rotation, velocity := soa.Write(q, g.Rotation), soa.Write(q, g.Velocity)
	state, kit, commands, cues := soa.ReadSingleton(q.Access(), g.round), soa.ReadSingleton(q.Access(), g.kit), q.Access().Commands(), g.audio.Cue.Publisher(q.Access())
	g.schedule.Each("fly", q, func(ctx systems.Context, c soa.Chunk) {
		for i, e := range c.Entities() {
			p, in := &own.In(c)[i], stick.In(c)[i]
			if p.Player && state.Get().Page == playPage {
				in = keys(ctx.Input())
			}
			heading := p.steer(rotation.In(c).At(i).Rotate(ahead), in, ctx.Dt())
			rotation.In(c).Set(i, vec.LookAlong(heading, up).Mul(vec.AxisAngle(ahead, p.Bank)))
			velocity.In(c).Set(i, heading.Scale(p.Speed*(1-float32(0.3*heading.Y))))
			if p.Reload -= ctx.Dt(); in.Fire && p.Reload <= 0 && !p.Down {
				muzzle := position.In(c).At(i).Add(heading.Scale(3))
				g.shoot(commands.For(c), p, e, muzzle, heading, kit.Get())
				cues.For(c).Publish(audio.Cue{Sound: kit.Get().Shot.ID(), Volume: 0.4, Position: muzzle, MinDistance: 25})
			}
		}
	}).Before(transform.Move)

	var shots soa.Query
	fuse, spent := soa.Write(&shots, g.fuse), shots.Access().Commands()
	g.schedule.Each("burn out", &shots, func(ctx systems.Context, c soa.Chunk) {
		for i, e := range c.Entities() {
			if fuse.In(c)[i] -= ctx.Dt(); fuse.In(c)[i] < 0 {
				spent.For(c).Despawn(e)
			}
		}
	})
}

// steer returns the new heading. A plane that is down spins into the sea.
func (p *plane) steer(heading vec.Vec3, in controls, dt float32) vec.Vec3 {
	if p.Down {
		in = controls{Climb: -0.7}
		p.Bank += float32(5 * dt)
	} else {
		p.Bank += float32((in.Turn - p.Bank) * 4 * dt)
	}
	if heading.Y*in.Climb < 0.85*vec.Abs(in.Climb) {
		heading = vec.AxisAngle(heading.Cross(up), in.Climb*p.Agility*0.7*dt).Rotate(heading)
	}
	return vec.AxisAngle(up, -in.Turn*p.Agility*dt).Rotate(heading).Normalize()
}

func (g *game) shoot(later *soa.Buffer, p *plane, owner soa.Entity, from, heading vec.Vec3, k kit) {
	shot := physics.Shot{Radius: 0.3, Ignores: physics.Layer(enemySide), Except: owner}
	if p.Reload = 0.45; p.Player { // whose shots are kinder to a poor aim
		shot, p.Reload = physics.Shot{Radius: 2, Ignores: physics.Layer(playerSide), Except: owner}, 0.11
	}
	pose := transform.Pose{Position: from, Rotation: vec.LookAlong(heading, up), Scale: vec.Vec3{X: 0.22, Y: 0.22, Z: 5}}
	later.Spawn(g.Position.With(from), g.Rotation.With(pose.Rotation), g.Scale.With(pose.Scale), g.DrawnPose.Zero(), g.Velocity.With(heading.Scale(shotSpeed)),
		g.physics.Shot.With(shot), g.fuse.With(1.5), g.Renderable.With(visibility.Renderable{Mesh: gfx.Cube, Material: k.Tracer}), g.transient)
}

// addChaseCamera keeps every camera behind the player, on a soft spring.
func (g *game) addChaseCamera() {
	access := g.schedule.World().NewAccess()
	planes, cameras := access.Query().Without(g.Hidden), access.Query().With(g.Camera)
	own, at, velocity := soa.Read(planes, g.plane), soa.Read(planes, g.Position), soa.Read(planes, g.Velocity)
	position, rotation := soa.Write(cameras, g.Position), soa.Write(cameras, g.Rotation)
	g.schedule.Run("chase", access, func(ctx systems.Context) error {
		for p := range planes.Rows() {
			if !own.Get(p).Player {
				continue
			}
			heading := velocity.Get(p).Normalize()
			behind := at.Get(p).Sub(heading.Scale(7)).Add(up.Scale(4))
			for camera := range cameras.Rows() {
				eye := position.Get(camera).Lerp(behind, min(1, 6*ctx.Dt()))
				if eye.Sub(behind).Length() > 40 {
					eye = behind
				}
				eye.Y = max(eye.Y, 2)
				position.Set(camera, eye)
				rotation.Set(camera, vec.LookAlong(at.Get(p).Add(heading.Scale(60)).Sub(eye), up))
			}
		}
		return nil
	}).After(transform.Move)
}
