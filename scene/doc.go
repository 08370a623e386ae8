// Package scene saves worlds as readable JSON and loads them again, and lets an asset store
// read models, images, materials and shaders.
//
// Whatever is registered with a world is saved through its schema, with no more code. The
// [Manager] loads a file in place of the last, adds one beside it, unloads it, or instantiates
// it as a prefab. A glTF or OBJ model is a scene too. The format is in docs/scenes.md.
//
// # Limits
//
// A file can take 2 GiB and nest 200 deep. Prefabs nest 32 deep and can add 5 million entities
// at once, and copies 50 million.
package scene
