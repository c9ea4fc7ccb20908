// Complex numbers on lanes.

typedef struct {
    Real real, imaginary;
} Complex;

INLINE Complex complex_of(Real real, Real imaginary) {
    const Complex number = {real, imaginary};
    return number;
}

INLINE Complex scaled(Complex a, Real factor) {
    return complex_of(a.real * factor, a.imaginary * factor);
}

// a b + c
INLINE Complex multiply_add(Complex a, Complex b, Complex c) {
    return complex_of(fma(a.real, b.real, fma(-a.imaginary, b.imaginary, c.real)),
                      fma(a.real, b.imaginary, fma(a.imaginary, b.real, c.imaginary)));
}

INLINE Complex product(Complex a, Complex b) {
    return complex_of(fma(a.real, b.real, -a.imaginary * b.imaginary), fma(a.real, b.imaginary, a.imaginary * b.real));
}

INLINE Complex choose_complex(Mask mask, Complex chosen, Complex otherwise) {
    return complex_of(mask ? chosen.real : otherwise.real, mask ? chosen.imaginary : otherwise.imaginary);
}

// exp(2 pi i turns)
INLINE Complex rotation(Real turns) {
    Complex unit;
    unit_circle(2.0f * (turns - rint(turns)), &unit.imaginary, &unit.real);
    return unit;
}
