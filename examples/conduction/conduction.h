// Heat spreads through a mesh whose material conducts better when it is hot.
#pragma once

// The neighbours of node i are neighbour[first[i]] up to neighbour[first[i +
// 1]].
typedef struct {
  int nodes;
  int *first, *neighbour;
} Mesh;

// Ends the program if there is no memory.
void *allocate(long count, long size);

Mesh make_mesh(int side);
void free_mesh(Mesh *mesh);

double conductivity(double temperature);

// Takes implicit steps in time, and returns how many iterations they needed.
int conduct(const Mesh *mesh, double *temperature, int steps);
