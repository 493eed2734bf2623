// Triangles on a torus. The solver knows them only by their lists.
#include "conduction.h"
#include <stdio.h>
#include <stdlib.h>

void *allocate(long count, long size) {
  void *memory = malloc(count * size);
  if (!memory) {
    perror("conduction");
    exit(1);
  }
  return memory;
}

Mesh make_mesh(int side) {
  static const int dx[6] = {0, 1, -1, 1, -1, 0}, dy[6] = {-1, -1, 0, 0, 1, 1};
  const int nodes = side * side;
  Mesh mesh = {nodes, allocate(nodes + 1, sizeof(int)),
               allocate(6L * nodes, sizeof(int))};
  mesh.first[0] = 0;
#pragma omp parallel for
  for (int i = 0; i < nodes; i++) {
    mesh.first[i + 1] = 6 * (i + 1);
    for (int k = 0; k < 6; k++)
      mesh.neighbour[6 * i + k] = (i / side + dy[k] + side) % side * side +
                                  (i % side + dx[k] + side) % side;
  }
  return mesh;
}

void free_mesh(Mesh *mesh) {
  free(mesh->first);
  free(mesh->neighbour);
}
