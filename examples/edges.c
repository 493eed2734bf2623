// An image filter: draws the edges of a grey picture, by Sobel's operator.
//
//   edges [IN.pgm [OUT.pgm]]
//
// Without arguments it makes up a picture. The result goes to edges.pgm.
#include <cilk/cilk.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  int width, height;
  unsigned char *pixels;
} Image;

static int clamp(int value, int low, int high) {
  return value < low ? low : value > high ? high : value;
}

// Beyond the border, the nearest pixel repeats.
static int pixel(Image image, int x, int y) {
  x = clamp(x, 0, image.width - 1);
  y = clamp(y, 0, image.height - 1);
  return image.pixels[y * image.width + x];
}

static int edge(Image image, int x, int y) {
  int across = 0, down = 0;
  for (int k = -1; k <= 1; k++) {
    int weight = k == 0 ? 2 : 1;
    across += weight * (pixel(image, x + 1, y + k) - pixel(image, x - 1, y + k));
    down += weight * (pixel(image, x + k, y + 1) - pixel(image, x + k, y - 1));
  }
  return clamp((abs(across) + abs(down)) / 2, 0, 255);
}

static void find_edges(Image to, Image from) {
#pragma offload target(gfx)
  cilk_for (int y = 0; y < to.height; y++)
    cilk_for (int x = 0; x < to.width; x++)
      to.pixels[y * to.width + x] = edge(from, x, y);
}

static void require(int condition, const char *subject, const char *problem) {
  if (!condition) {
    fprintf(stderr, "%s: %s\n", subject, problem);
    exit(1);
  }
}

static Image new_image(int width, int height) {
  Image image = {width, height, malloc(width * height)};
  require(image.pixels != NULL, "edges", "out of memory");
  return image;
}

// A disc on a chessboard.
static Image make_up(void) {
  Image image = new_image(640, 480);
  for (int y = 0; y < 480; y++)
    for (int x = 0; x < 640; x++) {
      int in_disc = (x - 320) * (x - 320) + (y - 240) * (y - 240) < 150 * 150;
      image.pixels[y * 640 + x] = in_disc ? 255 : (x / 80 + y / 80) % 2 * 100;
    }
  return image;
}

// Gives 0 if the header has no number here.
static int read_number(FILE *file) {
  int number = 0;
  for (char hash[2]; fscanf(file, " %1[#]%*[^\n]", hash) == 1;)
    continue;
  return fscanf(file, "%9d", &number) == 1 ? number : 0;
}

static Image load(const char *name) {
  FILE *file = fopen(name, "rb");
  require(file != NULL, name, "cannot be opened");
  require(getc(file) == 'P' && getc(file) == '5', name, "is not a binary PGM");
  int width = read_number(file), height = read_number(file);
  require(width > 0 && width <= 32768 && height > 0 && height <= 32768, name,
          "needs a width and a height from 1 to 32768");
  require(read_number(file) == 255, name, "needs 256 levels of grey");
  getc(file);
  Image image = new_image(width, height);
  require(fread(image.pixels, width * height, 1, file), name, "is cut short");
  fclose(file);
  return image;
}

static void save(Image image, const char *name) {
  FILE *file = fopen(name, "wb");
  require(file != NULL, name, "cannot be created");
  fprintf(file, "P5\n%d %d\n255\n", image.width, image.height);
  int written = fwrite(image.pixels, image.width * image.height, 1, file);
  require(fclose(file) == 0 && written, name, "cannot be written");
}

int main(int argc, char **argv) {
  const char *name = argc > 2 ? argv[2] : "edges.pgm";
  Image from = argc > 1 ? load(argv[1]) : make_up();
  Image to = new_image(from.width, from.height);
  find_edges(to, from);
  save(to, name);

  int correct = 1;
  for (int y = 0; y < to.height; y++)
    for (int x = 0; x < to.width; x++)
      correct &= pixel(to, x, y) == edge(from, x, y);
  printf("%s, %d by %d: %s\n", name, to.width, to.height,
         correct ? "correct" : "WRONG");
  free(from.pixels);
  free(to.pixels);
  return correct ? 0 : 1;
}
