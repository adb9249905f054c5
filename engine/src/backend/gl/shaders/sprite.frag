// The prelude defines IN, FLAT, SAMPLE, COLOR and SLOTS. See place.vert for the inputs.

uniform sampler2D u_textures[SLOTS];

IN vec2 v_local;
IN vec4 v_color;
FLAT IN vec4 v_page;
FLAT IN vec4 v_frame;
#ifdef TRIMMED
FLAT IN vec4 v_trimmed;
#endif

// An array of samplers takes only constant indices.
#define TAKE(i) SAMPLE(u_textures[i], uv)
#define TAKE2(i) (slot < float(i) + 0.5 ? TAKE(i) : TAKE(i + 1))
#define TAKE4(i) (slot < float(i) + 1.5 ? TAKE2(i) : TAKE2(i + 2))

vec4 take(float slot, vec2 uv) {
#if SLOTS == 1
    return TAKE(0);
#elif SLOTS == 2
    return TAKE2(0);
#elif SLOTS == 4
    return TAKE4(0);
#else
    return slot < 3.5 ? TAKE4(0) : TAKE4(4);
#endif
}

void main() {
    // The pixel is chosen within the frame, so that its place in the page cannot sway the choice.
    vec2 at = v_frame.w > 0.5 ? floor(v_local) + 0.5 : v_local;
    // Never past the middles of the outer pixels, so that no neighbour bleeds in.
    vec2 uv = v_page.xy + max(min(at, v_frame.xy - 0.5), 0.5) * v_page.zw;
    vec4 texel = take(v_frame.z, uv);
    vec4 color = v_frame.z < -0.5 ? v_color : texel * v_color;
#ifdef TRIMMED
    vec4 fade = max(clamp(vec4(at, v_frame.xy - at) + 0.5, 0.0, 1.0), 1.0 - v_trimmed);
    color *= fade.x * fade.y * fade.z * fade.w;
#endif
    COLOR = color;
}
