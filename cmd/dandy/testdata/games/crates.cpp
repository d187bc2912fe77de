// Crates: a cart on Box2D pushes crates off a platform, wave after wave.
// Its argument plants a mistake: unordered, outside, crash, hang or deep.
#include <box2d/box2d.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <map>
#include <memory>
#include <string>
#include <vector>

enum { Left = 1, Right = 2, Hop = 4, Horn = 8, Bodies = 4, WaveFrames = 900 };

struct Body { b2Vec2 at{0, 0}, speed{0, 0}; float angle = 0, spin = 0; bool gone = false; };
struct State { Body bodies[Bodies]; unsigned dice = 0; int held = 0, wave = 0, left = 0, horns = 0, spare = 9; }; // body 0 is the cart

static State s;
static std::string mistake;
static std::unique_ptr<b2World> world;
static b2Body *live[Bodies];
static std::vector<std::string> sprites(Bodies);

static void nextWave() {
    s.wave++, s.left = WaveFrames, world.reset();
    for (int i = 0; i < Bodies; i++) {
        s.dice = s.dice * 1664525u + 1013904223u;
        s.bodies[i] = Body{{i == 0 ? -2.f : (s.dice >> 24) / 512.f, i == 0 ? 0.5f : i * 1.05f - 0.5f}};
    }
    if (s.spare >= Bodies - 1 || mistake == "deep") s.spare -= Bodies - 1;
    printf("{\"reached\":\"wave/%d\"}\n", s.wave);
}

// Box2D keeps contacts from one step to the next, and no snapshot can hold those. So each frame gets a new world.
static void build() {
    world = std::make_unique<b2World>(b2Vec2(0, -10));
    b2BodyDef def;
    b2PolygonShape box;
    def.position.Set(0, -0.5f), box.SetAsBox(4, 0.5f);
    world->CreateBody(&def)->CreateFixture(&box, 0);
    std::map<size_t, int> order;
    for (int i = 0; i < Bodies; i++) order[mistake == "unordered" ? reinterpret_cast<size_t>(&sprites[i]) * 0x9e3779b97f4a7c15u : i] = i;
    for (auto [key, i] : order) {
        Body &b = s.bodies[i];
        def.type = b2_dynamicBody, def.position = b.at, def.angle = b.angle, def.linearVelocity = b.speed, def.angularVelocity = b.spin;
        def.enabled = !b.gone, def.fixedRotation = i == 0, box.SetAsBox(0.5f, 0.5f);
        (live[i] = world->CreateBody(&def))->CreateFixture(&box, i == 0 ? 5 : 1);
    }
}

static void step(int held) {
    int pressed = held & ~s.held, released = s.held & ~held;
    s.held = held;
    if (!world || mistake != "outside") build();
    if (mistake == "crash" && pressed == (Hop | Horn) && released) printf("%d", std::vector<int>(2).at(s.horns + 2));
    if (pressed & Horn) // an echo dies away
        for (volatile unsigned echo = ++s.horns; echo != 0;) echo = mistake == "hang" && s.horns == 40 ? echo | 1 : echo / 2;
    float push = (held & Right ? 3.f : 0.f) - (held & Left ? 3.f : 0.f), x = live[0]->GetPosition().x;
    live[0]->SetLinearVelocity({x * push > 0 && std::abs(x) > 3.8f ? 0 : push, pressed & Hop && live[0]->GetPosition().y < 0.55f ? 3 : live[0]->GetLinearVelocity().y});
    world->Step(1 / 60.f, 8, 3);
    int gone = 0;
    for (int i = 0; i < Bodies; i++) {
        b2Body *b = live[i];
        s.bodies[i] = {b->GetPosition(), b->GetLinearVelocity(), b->GetAngle(), b->GetAngularVelocity(), b->GetPosition().y < -2};
        gone += i > 0 && s.bodies[i].gone;
    }
    printf("{\"at\":[%d,%d]}\n", int(160 + 32 * s.bodies[0].at.x), int(180 - 32 * s.bodies[0].at.y));
    if (gone >= 2) nextWave();
    if (s.spare < 0) printf("{\"fail\":\"%d crates are left in store\"}\n", s.spare);
    if (--s.left == 0 || s.bodies[0].gone) puts("{\"over\":true}");
}

int main(int argc, char **argv) {
    char line[256];
    unsigned n;
    std::map<unsigned, State> saved;
    if (argc > 1) mistake = argv[1];
    while (fgets(line, sizeof line, stdin)) {
        if (!strncmp(line, "hello", 5)) puts(R"({"dandy":1,"buttons":["left","right","hop","horn"],"screen":[320,240],"snapshots":true})");
        else if (sscanf(line, "step %u", &n) == 1) step(n);
        else if (!strncmp(line, "state", 5)) {
            printf("{\"wave\":%d,\"spare\":%d}\n", s.wave, s.spare);
            for (int i = 0; i < Bodies; i++) {
                Body &b = s.bodies[i];
                printf("{\"object\":\"body_%d\",\"x\":%.9g,\"y\":%.9g,\"angle\":%.9g,\"vx\":%.9g}\n", i, b.at.x, b.at.y, b.angle, b.speed.x);
            }
        } else if (sscanf(line, "start %u", &n) == 1) s = State{}, s.dice = n, nextWave();
        else if (sscanf(line, "save %u", &n) == 1) saved[n] = s;
        else if (sscanf(line, "load %u", &n) == 1) {
            s = saved[n];
            for (int i = 0; world && i < Bodies; i++) {
                live[i]->SetTransform(s.bodies[i].at, s.bodies[i].angle);
                live[i]->SetLinearVelocity(s.bodies[i].speed), live[i]->SetAngularVelocity(s.bodies[i].spin);
            }
        }
        puts("ok");
        fflush(stdout);
    }
}
