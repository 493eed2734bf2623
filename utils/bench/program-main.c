/* Times examples/conduction, from its first allocation to its result on the host, with the usage
   and output of main.c. */
#include "harness.h"
#include "../../examples/conduction/conduction.h"

void from_device(void *host, void *device, size_t bytes) { memcpy(host, device, bytes); }

static void run_program(double *result, const double *start, int side, int steps) {
  Mesh mesh = make_mesh(side);
  memcpy(result, start, mesh.nodes * sizeof *result);
  conduct(&mesh, result, steps);
  free_mesh(&mesh);
}

int main(int argc, char **argv) {
  if (argc < 2) return fprintf(stderr, "usage: %s small|large [kernel]\n", argv[0]), 2;
  large = !strcmp(argv[1], "large");
  int side = large ? 3000 : 300;
  only = argv[2];

  if (wanted("conduction")) {
    double *t = random_array(F64, side * side), *initial = random_array(F64, side * side);
    TIME("conduction", 1, run_program(t, initial, side, 3));
  }
}
