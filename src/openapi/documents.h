#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "node.h"

namespace rook::openapi {

// Of all the files of one description together.
inline constexpr std::size_t max_document_bytes = 64 << 20;

// The files of one description, each read when a `$ref` first leads to it. Following one throws
// Error once they are too many or too large.
class Documents {
 public:
  // With an empty `path`, no other file is read. Throws SourceError.
  Documents(SourceFile source, const std::filesystem::path& path, std::filesystem::path root);

  Node main() const { return {&main_->root, main_}; }

  // What `reference`, written at `from`, names. Missing, with a warning, if it cannot be had.
  Node follow(const Node& from, const std::string& reference);
  // The node itself, or the end of its chain of `$ref`s.
  Node resolve(Node node);

  // `quote` is text of the document that finds the line.
  void warn(const Node& at, const std::string& quote, const std::string& message);
  std::vector<std::string> warnings() const;

 private:
  struct Loaded {
    std::unique_ptr<Document> document;
    std::string problem;  // If there is no document.
  };

  const Loaded& load(const Document& from, const std::string& file);
  Loaded read(const std::filesystem::path& path);
  std::unique_ptr<Document> parse(SourceFile source, const std::filesystem::path& path);
  void check_room(std::size_t more_bytes) const;
  // False for a repeat, and when there are warnings enough.
  bool takes_warning(const Document& document, const std::string& message);

  std::filesystem::path root_;
  std::map<std::filesystem::path, Loaded> files_;
  const Document* main_ = nullptr;
  std::size_t bytes_read_ = 0;
  std::set<std::pair<const Document*, std::string>> said_;
  std::vector<std::string> warnings_;
};

}  // namespace rook::openapi
