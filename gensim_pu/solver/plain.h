/* The walks as plain loops, for compilers without vector types. See walks.h. */

static float coordinate(const uint32_t *g, int64_t t, int packed)
{
    uint32_t word = g[packed ? t / STRIDE * LANES + t % LANES : t];
    float value;
    if (packed) word = t % STRIDE < LANES ? word & 0xFFFF0000 : word << 16;
    memcpy(&value, &word, sizeof value);
    return value;
}

static float context_dot(const uint32_t *g, const float *x, int64_t width, int packed)
{
    float sum = 0;
    for (int64_t t = 0; t < width; t++) sum += coordinate(g, t, packed) * x[t];
    return sum;
}

static double terms_body(
    int64_t n, const int32_t *columns, const float *pull, const float *excess,
    Table table, const float *x, float *gradient, const int packed)
{
    double loss = 0;
    for (int64_t cell = 0; cell < n; cell++) {
        const uint32_t *g = ROW(columns[cell]);
        float predicted = context_dot(g, x, table.width, packed);
        float residual = pull[cell] - excess[cell] * predicted;
        loss -= predicted * (residual + pull[cell]);
        for (int64_t t = 0; t < table.width; t++) gradient[t] += residual * coordinate(g, t, packed);
    }
    return loss;
}

static double curvature_body(
    int64_t n, const int32_t *columns, const float *excess, Table table, const float *x,
    const int packed)
{
    double curvature = 0;
    for (int64_t cell = 0; cell < n; cell++) {
        double change = context_dot(ROW(columns[cell]), x, table.width, packed);
        curvature += excess[cell] * change * change;
    }
    return curvature;
}

static double dot_body DOT { return context_dot((const uint32_t *)a, b, width, 0); }
