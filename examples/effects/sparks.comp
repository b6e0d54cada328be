#version 450
// One step of a fountain of sparks that whirl as they rise, and bounce where they fall.
layout(local_size_x = 64) in;
layout(push_constant) uniform Step {
    uint number, count;
    float seconds;
};

struct Spark {
    vec3 position;
    uint flags;
    vec3 velocity;
    float left; // seconds to live
    vec4 color;
};

layout(binding = 0) buffer Sparks {
    Spark sparks[];
};

const uint SKIP = 1u, BREAK = 2u; // KS_SAMPLE_ bits
const vec3 SOURCE = vec3(-0.9, 0.05, -2.2);
const float LIFE = 2.6, ARMS = 5.0;

uint state;

float random() {
    state = state * 747796405u + 2891336453u;
    uint x = ((state >> ((state >> 28) + 4u)) ^ state) * 277803737u;
    return float((x >> 22 ^ x) >> 8) / 16777216.0;
}

Spark spawn() {
    float angle =
        (floor(ARMS * random()) + 0.22 * random()) * 6.2832 / ARMS + 0.045 * float(number % 1396u);
    float speed = random(), outward = 0.35 + 0.9 * speed + 0.15 * random();
    vec3 velocity =
        vec3(outward * cos(angle), 4.4 - 1.3 * speed + 0.25 * random(), outward * sin(angle));
    return Spark(SOURCE, BREAK, velocity, LIFE * (0.6 + 0.4 * random()), vec4(0.0));
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= count)
        return;
    state = i * 0x9e3779b9u + number * 0x85ebca6bu;
    Spark s = sparks[i];
    if (number == 0u)
        s = Spark(SOURCE, SKIP, vec3(0.0), LIFE * random(), vec4(0.0));
    s.flags &= SKIP; // it waits for its first turn
    s.left -= seconds;
    s.velocity += (vec3(0.0, -3.6, 0.0) + 0.5 * cross(vec3(0.0, 1.0, 0.0), s.velocity)) * seconds;
    s.position += s.velocity * seconds;
    if (s.position.y < 0.02) {
        s.position.y = 0.02;
        s.velocity = s.velocity * vec3(0.8, -0.1 - 0.25 * random(), 0.8) +
                     0.6 * vec3(random() - 0.5, 0.0, random() - 0.5);
    }
    if (s.left <= 0.0)
        s = spawn();
    float heat = s.left / LIFE, rare = fract(float(i) * 0.618034) < 0.01 ? 14.0 : 1.0;
    float spread = smoothstep(0.0, 2.5, distance(s.position, SOURCE)); // dim where they crowd
    s.color = vec4(vec3(1.0, 0.12 + 0.45 * heat, 0.02 + 0.16 * heat * heat) * rare,
                   min(3.0 * heat, 1.0) * (0.03 + 0.97 * spread));
    sparks[i] = s;
}
