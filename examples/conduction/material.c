#include "conduction.h"

double conductivity(double temperature) {
  return 5 + 20 * temperature / (1 + temperature * temperature);
}
