// These mirror rhi.Scene and rhi.Uniforms. The prefix keeps them clear of users' names.

struct skein_Lamp { vec4 position, direction, color, falloff; };

layout(std140) uniform skein_Scene {
	mat4 clip;
	vec4 eye, right, up, back, vertical;
	vec4 zenith, horizon, nadir, ambient, fog;
	skein_Lamp lamps[32];
} skein_scene;

uniform vec4 skein_draw[8];
uniform sampler2D skein_map0, skein_map1, skein_map2;

#define skein_color skein_draw[0]
#define skein_specular skein_draw[1].rgb
#define skein_shininess skein_draw[1].w
#define skein_emission skein_draw[2].rgb
#define skein_cutoff skein_draw[2].w
#define skein_tiling skein_draw[3].xy
#define skein_translucency skein_draw[3].z
#define skein_billboard (skein_draw[3].w != 0.0)
#define skein_secondUV skein_draw[4].xyz
#define skein_unlit (skein_draw[4].w != 0.0)
#define skein_params skein_draw[5]
#define skein_fogless (skein_draw[6].x != 0.0)
#define skein_joints int(skein_draw[6].y)
#define skein_turn skein_draw[6].zw
#define skein_origin skein_draw[7].xyz

float skein_saturate(float x) { return clamp(x, 0.0, 1.0); }

vec3 skein_unit(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-37)); }

vec3 skein_encode(vec3 c) {
	c = clamp(c, 0.0, 1.0);
	return mix(12.92 * c, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, greaterThan(c, vec3(0.0031308)));
}
