// A Gaussian beam of 1/e^2 radius param1.x. With a focal length and a wavelength param1.y, that is the radius at the
// focus, and the beam starts as wide as diffraction makes it.
INLINE void emit(Ray* ray, const Emitter* emitter, Random* random) {
    const float waist = emitter->param1.x;
    const float wavelength = emitter->param1.y;
    const float focal_length = emitter->focal_length;
    const bool diffracts = isfinite(focal_length) && fabs(focal_length) >= 1e-5f && fabs(wavelength) >= 1e-5f;
    const float width = diffracts && waist != 0.0f ? hypot(waist, focal_length * wavelength / (M_PI_F * waist)) : waist;
    const float radius = width * draw_beam_radius(random);
    focus_about(ray, ray->position);
    ray->position += radius * across(ray->direction, draw_uniform(random));
}
