// Reads the frame table, and unpacks words.

uniform highp usampler2D u_table;

uvec4 frame_texel(int frame, int part) {
    return texelFetch(u_table, ivec2(frame % TABLE_ROW * 2 + part, frame / TABLE_ROW), 0);
}

vec2 halves(uint word) {
    return vec2(word & 0xffffu, word >> 16);
}

vec4 bytes(uint word) {
    return vec4(uvec4(word) >> uvec4(0u, 8u, 16u, 24u) & 255u) / 255.0;
}
