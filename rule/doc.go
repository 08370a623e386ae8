// Package rule has the types that a rule's parameters may have besides its components.
//
// A rule is an ordinary Go function for one entity, marked with a directive:
//
//	//go:generate go tool skeinc
//
//	//skein:rule
//	func bounce(step rule.Step, position vec.Vec3, velocity *vec.Vec3) {
//		velocity.Y -= 9.8 * step.Dt
//		if position.Y < 0 && velocity.Y < 0 {
//			velocity.Y = -velocity.Y
//		}
//	}
//
// The command skeinc compiles it so that each lane of a vector runs one entity, with the same bits on every processor,
// and writes the functions addBounce and newBounce, which run it on a world. See docs/rules.md.
//
//	To                                  Take
//	know the time, or draw at random    a [Step]
//	visit neighbours                    a [Near]
//	add up over all entities            a pointer to a [Sum], a [Count], a [Least] or a [Greatest]
//	despawn, spawn or publish           a pointer to a [Mark]
package rule
