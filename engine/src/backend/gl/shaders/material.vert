// Follows a plain vertex shader, and adds what a material can read.
#undef main

#ifndef INSTANCED
// The fields of an Extra.
in uint a_frame_bits;
in vec4 a_custom;
uniform highp usampler2D u_table;
#endif

out vec2 v_uv;
out vec4 v_tint;
flat out vec4 v_custom;
// The top left of the frame's stored pixels in the page, and their size upright.
flat out vec4 v_stored;
// Where they lie in the untrimmed picture, and its size.
flat out vec4 v_whole;
// 1 if they are stored turned clockwise and -1 if the other way, and 0 for an additive sprite.
flat out vec2 v_turn_covers;

void main() {
    u_main();
    int frame = int(a_frame_bits & FRAME);
    ivec2 cell = ivec2(frame % TABLE_ROW * 2, frame / TABLE_ROW);
    uvec4 sizes = texelFetch(u_table, cell, 0);
    uint flags = texelFetch(u_table, cell + ivec2(1, 0), 0).w >> 16;
    v_stored = vec4(sizes.x & 0xffffu, sizes.x >> 16, sizes.y & 0xffffu, sizes.y >> 16);
    v_whole = vec4(int(sizes.z << 16) >> 16, int(sizes.z) >> 16, sizes.w & 0xffffu, sizes.w >> 16);
    v_turn_covers = vec2(float((flags & CLOCKWISE) != 0u) - float((flags & COUNTER_CLOCKWISE) != 0u),
        (a_frame_bits & ADDITIVE) == 0u);
#ifdef INSTANCED
    vec4 tint = (u_attributes & HAS_TINT) != 0 ? a_tint : vec4(1.0);
    v_custom = (u_attributes & HAS_CUSTOM) != 0 ? a_custom : vec4(0.0);
    vec2 at = v_local;
#else
    vec4 tint = a_color;
    v_custom = a_custom;
    // The quad may show a part of the frame.
    vec2 at = v_local + (a_area.xy - v_stored.xy);
#endif
    v_tint = vec4(tint.rgb, 1.0) * tint.a;
    // An additive sprite loses its alpha only after the material.
    v_color.a = tint.a;
    if (v_turn_covers.x != 0.0) {
        at = v_turn_covers.x > 0.0 ? vec2(at.y, v_stored.w - at.x) : vec2(v_stored.z - at.y, at.x);
    }
    v_uv = (at - v_frame.w * NEAREST_BIAS + v_whole.xy) / v_whole.zw;
}
