// Follows the main of a draw whose sprites differ in their blending. See render/sprites/blending.rs.
#undef main

// 1 if it multiplies, and 1 if it screens.
flat in vec2 v_blend;
#ifdef DUAL_SOURCE
// How much of each channel underneath is taken away.
layout(location = 0, index = 1) out vec4 u_hidden;
#endif

void main() {
    u_main();
#ifdef DUAL_SOURCE
    u_hidden = v_blend.y > 0.5 ? COLOR : COLOR.a - COLOR * v_blend.x;
#else
    COLOR.a -= COLOR.r * v_blend.x;
#endif
    COLOR.rgb *= 1.0 - v_blend.x;
}
