// Lights a blade at three heights, in shade and in sun. Drawing then needs only one look at the shadow map.

struct Blade {
    straight: vec3f,
    curl: vec3f,
    side: vec3f,
    wind: vec3f,
    top_color: vec3f,
    // Alpha is 1 for a stalk that has one.
    ear_color: vec4f,
    // Its height over the tallest blade's.
    stature: f32,
    // Less than 1 where it is pressed down.
    upright: f32,
    // The share of blades that grow here.
    cover: f32,
    // The share of their area that is drawn, and the same as it matters from this angle.
    shown: f32,
    fewer: f32,
    rows: f32,
}

// Square roots of colours at the root, the middle and the tip. `draw.wgsl` says what their alphas hold.
struct BladeColors {
    shaded: array<vec4f, 3>,
    sunny: array<vec4f, 3>,
}

fn light_blade(p: grass_Params, root: Root, blade: Blade) -> BladeColors {
    let up = root.normal;
    let view = safe_normalize(frame.eye - root.position);
    // Blades under a few pixels wide would sparkle, so their normals close up on the ground's.
    let fine = saturate(1.0 - p.width * frame.focal / (distance(frame.eye, root.position) * 8.0 + 1e-9));
    // Where few are left they take the turf's colour, rather than speckle it.
    let turf_share = 1.0 - min(blade.shown * 1.2, 1.0);
    let turf = grass_turf(p, root.position, blade.top_color, blade.wind, up, view, blade.cover, 1.0);
    // Where the shadow map lacks blades their shade is estimated, and it is read from above the grass.
    let estimated = max(1.0 - in_sharp_shadows(root.position), saturate(turf_share * 2.0));
    let toward_sun = grass_thickness(p, up, sun().direction) * blade.cover * sun_casts_shadows() * estimated;
    var lit: BladeColors;
    for (var i = 0; i < 3; i++) {
        let s = vec3f(0, MIDDLE, 1)[i];
        let along = blade.straight + blade.curl * p.curve * pow(max(s, 0.01), p.curve - 1.0);
        let face = safe_normalize(cross(blade.side, along));
        let normal = safe_normalize(faceForward(face, -view, face) + up * (0.25 + 0.75 * fine));
        // Where fewer blades are drawn the eye sees farther down them, so what it sees is lit as if higher up.
        let depth = mix(1.0 - s, saturate(1.0 - s * blade.stature), 0.7 * blade.upright) * pow(blade.fewer, 0.25);
        let albedo = mix(mix(p.bottomColor, blade.top_color, s), blade.ear_color.rgb, blade.ear_color.a * s * s * s);
        var lights = grass_light(p, root.position, albedo, normal, view, grass_openness(p, depth * blade.upright));
        lights[1] *= exp(-toward_sun * blade.upright * depth * depth * depth);
        lights += (turf - lights) * (turf_share * sqrt(turf_share));
        lit.shaded[i] = vec4f(sqrt(display(lights[0], root.position)), 0);
        lit.sunny[i] = vec4f(sqrt(display(lights[0] + lights[1], root.position)), 0);
        if frame.debug == DEBUG_DETAIL {
            // Hue for the rows, and darker where blades give way to turf.
            let hue = 0.55 + 0.45 * cos(ceil(blade.rows) * 1.9 + vec3f(0, 2.1, 4.2));
            lit.sunny[i] = vec4f(hue * (0.4 + 0.6 * blade.shown) * (0.6 + 0.4 * s), 0);
            lit.shaded[i] = lit.sunny[i];
        }
    }
    // One triangle has no middle row, so its root takes the colour that makes its upper part right.
    let single = saturate(2.0 - blade.rows) * (1.0 - turf_share * turf_share);
    lit.shaded[0] = mix(lit.shaded[0], mix(lit.shaded[2], lit.shaded[1], 1.0 / (1.0 - MIDDLE)), single);
    lit.sunny[0] = mix(lit.sunny[0], mix(lit.sunny[2], lit.sunny[1], 1.0 / (1.0 - MIDDLE)), single);
    lit.shaded[2].a = log2(grass_canopy(p, up) * estimated + 1e-4) / 24.0 + 0.5;
    // A rounded blade is brighter along the edge that is turned to the sun.
    lit.sunny[1].a = 0.5 + (dot(blade.side, sun().direction) * 0.24 + 0.05) * (1.0 - fine);
    return lit;
}
