// A cloud of stars falls together. The loops use the class's std::vectors as
// they are, and those stay on the device for all time steps.
#include <cilk/cilk.h>

#include <cmath>
#include <cstdio>
#include <random>
#include <vector>

struct Vec {
  float x = 0, y = 0, z = 0;

  Vec operator-(Vec v) const { return {x - v.x, y - v.y, z - v.z}; }
  Vec operator*(float by) const { return {x * by, y * by, z * by}; }
  void operator+=(Vec v) { x += v.x, y += v.y, z += v.z; }
  float squared() const { return x * x + y * y + z * z; }
};

class Cloud {
  std::vector<Vec> position, velocity;
  float mass; // Of each star.

  // Softened, so that near misses stay gentle.
  static float distance(Vec apart) { return std::sqrt(apart.squared() + 0.01f); }

  void drift(float time) {
#pragma offload target(gfx)
    cilk_for (size_t i = 0; i < position.size(); i++)
      position[i] += velocity[i] * time;
  }

  void kick(float time) {
#pragma offload target(gfx)
    cilk_for (size_t i = 0; i < position.size(); i++) {
      Vec pull;
      for (size_t j = 0; j < position.size(); j++) {
        Vec apart = position[j] - position[i];
        float r = distance(apart);
        pull += apart * (mass / (r * r * r));
      }
      velocity[i] += pull * time;
    }
  }

public:
  explicit Cloud(size_t stars)
      : position(stars), velocity(stars), mass(1.0f / stars) {
    std::mt19937 random;
    std::uniform_real_distribution<float> place(-1, 1);
    for (Vec &star : position)
      star = {place(random), place(random), place(random)};
  }

  void advance(int steps, float time) {
    for (int step = 0; step < steps; step++) {
      drift(time / 2);
      kick(time);
      drift(time / 2);
    }
  }

  double kinetic_energy() const {
    double sum = 0;
    for (Vec v : velocity)
      sum += mass * v.squared() / 2;
    return sum;
  }

  double potential_energy() const {
    double sum = 0;
    for (size_t i = 0; i < position.size(); i++)
      for (size_t j = 0; j < i; j++)
        sum -= mass * mass / distance(position[j] - position[i]);
    return sum;
  }
};

int main() {
  Cloud cloud(1024);
  double before = cloud.potential_energy();
  cloud.advance(20, 0.025f);

  // Energy is conserved.
  double lost = before - cloud.potential_energy();
  double gained = cloud.kinetic_energy();
  bool correct = lost > 0 && std::abs(gained / lost - 1) < 0.01;
  std::printf("Potential energy lost %.4f, kinetic energy gained %.4f: %s\n",
              lost, gained, correct ? "correct" : "WRONG");
  return correct ? 0 : 1;
}
