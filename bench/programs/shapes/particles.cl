typedef struct {
    float x, y, vx, vy, mass;
} Particle;

void bounce(float *position, float *speed)
{
    *position += 0.1f * *speed;
    if (*position > 1.0f)
        *speed = -fabs(*speed);
}

__kernel void particles(__global Particle *all, int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    Particle p = all[i];
    p.vy -= 0.1f * p.mass;
    bounce(&p.x, &p.vx);
    bounce(&p.y, &p.vy);
    all[i] = p;
}
