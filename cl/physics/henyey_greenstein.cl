// The cosine of a deflection under the Henyey-Greenstein law, from u uniform on (-1, 1).
// This is the usual inverse distribution rearranged so that it holds at g = 0 and cancels nowhere.
INLINE Real henyey_greenstein(Real g, Real u) {
    const Real t = (u + g) * reciprocal(fma(g, u, 1.0f));
    return fma(0.5f * g, fma(negated(t), t, 1.0f), t);
}
