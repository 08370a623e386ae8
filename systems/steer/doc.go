// Package steer is Reynolds's steering behaviours, each a component.
//
// Give an entity a position, a velocity, an [Agent] and any of the behaviours. Each asks for an
// acceleration, times its weight; the agent limits their sum and its own speed. A weight of 0
// means 1. A boid can be an agent too, so a flock can chase, dodge and keep to its team.
//
// Goals are found by their position, so they should have no parent.
package steer
