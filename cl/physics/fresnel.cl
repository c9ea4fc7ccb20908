// Unpolarised light at a surface between two refractive indices.

INLINE float component(float3 vector, int axis) {
    return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z;
}

INLINE float3 with_component(float3 vector, int axis, float value) {
    return (float3)(axis == 0 ? value : vector.x, axis == 1 ? value : vector.y, axis == 2 ? value : vector.z);
}

typedef struct {
    float reflectance;
    float3 refracted;
} Interface;

// At a voxel face, whose normal lies along an axis.
INLINE Interface fresnel(float3 direction, int axis, float from_index, float to_index) {
    const float normal = component(direction, axis);
    const float ratio = from_index / to_index;
    const float incident = fabs(normal);
    const float square = fma(-ratio * ratio, fma(-incident, incident, 1.0f), 1.0f);
    Interface result = {1.0f, direction};
    if (square > 0.0f) {
        const float transmitted = sqrt(square);
        const float across = fma(ratio, incident, -transmitted) / fma(ratio, incident, transmitted);
        const float within = fma(-ratio, transmitted, incident) / fma(ratio, transmitted, incident);
        result.reflectance = 0.5f * fma(across, across, within * within);
        result.refracted = with_component(direction * ratio, axis, copysign(transmitted, normal));
    }
    return result;
}

// At any plane, whose unit normal points the way that the light goes.
INLINE Interface oblique_fresnel(float3 direction, float3 normal, float from_index, float to_index) {
    const float incident = dot(direction, normal);
    Interface result = fresnel((float3)(1.0f, 0.0f, incident), 2, from_index, to_index);
    result.refracted = result.refracted.x * (direction - incident * normal) + result.refracted.z * normal;
    return result;
}
