// The twin of this file is shade.go in the software back end. Change them together.

centroid in vec3 skein_position, skein_normal; // the position is from the eye
centroid in vec4 skein_paint;
in vec4 skein_uvs;
flat in vec3 skein_tint;
out vec4 skein_result;

vec3 skein_lit(Surface s, vec3 view) {
	vec3 light = s.color.rgb * skein_scene.ambient.rgb * (2.0 + dot(s.normal, skein_scene.vertical.xyz)) / 3.0;
	for (int i = 0; i < int(skein_scene.vertical.w); i++) {
		skein_Lamp lamp = skein_scene.lamps[i];
		vec3 toLamp = -lamp.direction.xyz;
		float strength = 1.0;
		if (lamp.position.w != 0.0) {
			toLamp = lamp.position.xyz - skein_position;
			float d = max(length(toLamp), 1e-6);
			toLamp /= d;
			float reach = skein_saturate(1.0 - d * d * lamp.falloff.w);
			float cone = skein_saturate(lamp.color.a - dot(toLamp, lamp.direction.xyz) * lamp.direction.w);
			strength = reach * reach * cone * cone / (lamp.falloff.x + d * (lamp.falloff.y + d * lamp.falloff.z));
		}
		float facing = dot(s.normal, toLamp), through = skein_saturate(-dot(toLamp, view));
		float share = skein_saturate(facing) + skein_translucency * (skein_saturate(-facing) + through * through * through * through) / 2.0;
		float gleam = pow(clamp(dot(s.normal, skein_unit(toLamp + view)), 1e-9, 1.0), s.shininess) * skein_saturate(4.0 * facing);
		light += (s.color.rgb * share + s.specular * gleam) * lamp.color.rgb * strength;
	}
	return light;
}

vec2 skein_uv(int map) { return skein_secondUV[map] != 0.0 ? skein_uvs.zw : skein_uvs.xy; }

void main() {
	vec3 toEye = -skein_position;
	vec3 view = skein_scene.eye.w != 0.0 ? skein_unit(toEye) : skein_scene.back.xyz;
	Surface s = Surface(
		skein_paint * texture(skein_map0, skein_uv(0)),
		skein_unit(gl_FrontFacing ? skein_normal : -skein_normal),
		skein_specular * texture(skein_map1, skein_uv(1)).rgb,
		skein_emission * skein_tint * texture(skein_map2, skein_uv(2)).rgb,
		skein_shininess);
#ifdef CUSTOM
	vec3 inWorld = skein_scene.eye.xyz + skein_position;
	surface(Fragment(inWorld, s.normal, view, skein_uvs.xy, skein_scene.back.w, skein_params), s);
	s.normal = skein_unit(s.normal);
#endif
#ifdef MASKED
	if (s.color.a < skein_cutoff) discard;
#endif
	vec3 light = s.color.rgb;
	if (!skein_unlit && dot(skein_normal, skein_normal) > 1e-12) light = skein_lit(s, view);
	vec4 fog = skein_fogless ? vec4(0.0) : skein_scene.fog;
#ifdef ADDITIVE
	fog.rgb = vec3(0.0);
#endif
	light = mix(fog.rgb, light + s.emission, exp(-dot(toEye, toEye) * fog.a * fog.a));
	skein_result = vec4(clamp(light, 0.0, 1e4), skein_saturate(s.color.a));
}
