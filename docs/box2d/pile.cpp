// Crates fall into a pile, simulated by Box2D 2.4.
//
//   pile PEER hashes|bodies [sorted]
//
// Every peer has the same crates in the same places. They reach each peer in
// another order, as from a network or a hash map, and are created as they come
// unless "sorted" is given.
#include <box2d/box2d.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <vector>

constexpr int crates = 12, frames = 300;

static std::vector<int> arrivalOrder(int peer) {
  std::vector<int> order(crates);
  std::iota(order.begin(), order.end(), 0);
  std::rotate(order.begin(), order.begin() + (peer - 1) * 5 % crates, order.end());
  return order;
}

static b2Body *addCrate(b2World &world, int n) {
  b2BodyDef def;
  def.type = b2_dynamicBody;
  def.position.Set(0.15f * (n * 7 % 5), 3 + 1.5f * n);
  b2PolygonShape box;
  box.SetAsBox(0.5f, 0.5f);
  b2Body *body = world.CreateBody(&def);
  body->CreateFixture(&box, 1);
  return body;
}

// FNV-1a over the bits of each crate's place, in the order of their numbers.
static uint32_t checksum(const std::vector<b2Body *> &bodies) {
  uint32_t hash = 2166136261u;
  for (const b2Body *b : bodies) {
    const float place[] = {b->GetPosition().x, b->GetPosition().y, b->GetAngle()};
    unsigned char bytes[sizeof place];
    std::memcpy(bytes, place, sizeof place);
    for (unsigned char byte : bytes) hash = (hash ^ byte) * 16777619u;
  }
  return hash;
}

int main(int argc, char **argv) {
  if (argc < 3 || std::atoi(argv[1]) < 1) {
    std::fputs("usage: pile PEER hashes|bodies [sorted]\n", stderr);
    return 2;
  }
  std::vector<int> order = arrivalOrder(std::atoi(argv[1]));
  if (argc > 3) std::sort(order.begin(), order.end());

  b2World world({0, -10});
  b2BodyDef ground;
  b2EdgeShape floor;
  floor.SetTwoSided({-40, 0}, {40, 0});
  world.CreateBody(&ground)->CreateFixture(&floor, 0);
  std::vector<b2Body *> bodies(crates);
  for (int n : order) bodies[n] = addCrate(world, n);

  for (int frame = 0; frame < frames; frame++) {
    world.Step(1.0f / 60, 8, 3);
    if (std::strcmp(argv[2], "hashes") == 0) {
      std::printf("%d %08x\n", frame, checksum(bodies));
      continue;
    }
    for (int n : order) {
      const b2Body *b = bodies[n];
      std::printf("{\"frame\":%d,\"object\":\"crate_%d\",\"x\":%.9g,\"y\":%.9g,\"angle\":%.9g}\n",
                  frame, n, b->GetPosition().x, b->GetPosition().y, b->GetAngle());
    }
  }
}
