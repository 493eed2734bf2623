// A program that does what its argument names before its first loop.
#include "add.h"
#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <string_view>

static void reap(int) {
  int saved = errno;
  while (waitpid(-1, nullptr, WNOHANG) > 0)
    continue;
  errno = saved;
}

int main(int, char **argv) {
  limitTime();
  std::string_view mode = argv[1];
  struct sigaction action = {}, after = {};
  action.sa_handler = mode == "ignore" ? SIG_IGN : mode == "reap" ? reap : SIG_DFL;
  sigaction(SIGCHLD, &action, nullptr);
  const int closed = mode == "close" ? 3 : 0;
  for (int stream = 0; stream < closed; stream++)
    close(stream);

  checkLoops();
  // Nothing has taken their numbers, so the program can use them as it likes.
  for (int stream = 0; stream < closed; stream++)
    REQUIRE(open(stream == 2 ? argv[2] : "/dev/null", O_RDWR | O_CREAT | O_TRUNC,
                 0600) == stream);
  checkLoops();

  sigaction(SIGCHLD, nullptr, &after);
  REQUIRE(after.sa_handler == action.sa_handler);
  REQUIRE(waitpid(-1, nullptr, WNOHANG) < 0 && errno == ECHILD);
}
