// The exception that carries an error code of gfx_rt.h to the API's edge.
#pragma once

#pragma GCC visibility push(default)
#include "gfx/gfx_rt.h"
#pragma GCC visibility pop

#include <stdexcept>
#include <string>

namespace gfx {

/// Unlike Error, it never stops the program.
class Refusal : public std::runtime_error {
public:
  Refusal(int Code, const std::string &Message)
      : std::runtime_error(Message), Code(Code) {}

  int code() const { return Code; }

private:
  int Code;
};

} // namespace gfx
