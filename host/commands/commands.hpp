// The commands that make documents, for the program and for Python alike.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "taumix/outputs.hpp"

namespace taumix {

/// A command's arguments as typed, and who watches it.
struct Invocation {
  StudyRequest request;  // of which only `scale` reads `over`
  std::vector<std::string> files;
  Observer observer;
  PointListener listener;
};

struct Command {
  enum class Takes : u8 { Nothing, Chain, Files };

  const char* name;
  const char* summary;
  Takes takes;
  std::vector<OptionInfo> options;
  std::vector<OptionInfo> outputs;  // say what becomes of the result
  /// The caller then writes the documents.
  std::vector<Document> (*perform)(const Invocation&, const Outputs&);
};

std::vector<Command> commands();

}  // namespace taumix
