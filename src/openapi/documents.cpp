#include "documents.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "rook/model/document.h"
#include "rook/support/files.h"
#include "rook/support/paths.h"
#include "rook/support/text.h"

namespace rook::openapi {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_warnings = 30;
constexpr std::size_t max_files = 10'000;
constexpr int max_chain = 50;

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  while (!text.empty()) {
    const auto digits = text.substr(1, 2);
    unsigned code = 0;
    const bool escaped =
        text.front() == '%' && digits.size() == 2 &&
        std::from_chars(digits.begin(), digits.end(), code, 16).ptr == digits.end();
    decoded += escaped ? static_cast<char>(code) : text.front();
    text.remove_prefix(escaped ? 3 : 1);
  }
  return decoded;
}

std::string unescaped(std::string token) {
  for (auto at = token.find('~'); at != std::string::npos; at = token.find('~', at + 1)) {
    if (token.compare(at, 2, "~1") == 0) {
      token.replace(at, 2, "/");
    } else if (token.compare(at, 2, "~0") == 0) {
      token.erase(at + 1, 1);
    }
  }
  return token;
}

Node child(const Node& node, const std::string& token) {
  if (!node.is_list()) return node[token];
  const auto& items = node.value().as_list();
  std::size_t index = items.size();
  std::from_chars(token.data(), token.data() + token.size(), index);
  return index < items.size() ? Node(&items[index], &node.document()) : Node();
}

Node at_pointer(const Document& document, const std::string& pointer) {
  Node node(&document.root, &document);
  std::istringstream tokens(pointer.starts_with('/') ? pointer.substr(1) : pointer);
  for (std::string token; std::getline(tokens, token, '/');)
    node = child(node, unescaped(token));
  return node;
}

bool is_url(std::string_view file) {
  return file.starts_with("//") || file.find(':') < file.find('/');
}

}  // namespace

Documents::Documents(SourceFile source, const fs::path& path, fs::path root)
    : root_(std::move(root)) {
  files_[path].document = parse(std::move(source), path);
  main_ = files_[path].document.get();
}

Node Documents::follow(const Node& from, const std::string& reference) {
  const auto give_up = [&](std::string_view why) {
    warn(from, reference,
         fmt::format("the $ref '{}' {}; rook goes on without it", shorten(reference, 200), why));
    return Node();
  };
  const auto hash = std::min(reference.find('#'), reference.size());
  const auto file = percent_decoded(reference.substr(0, hash));
  const auto pointer = percent_decoded(reference.substr(std::min(hash + 1, reference.size())));

  const Document* document = &from.document();
  if (is_url(file)) return give_up("is a URL, which is never fetched: copy it into the repo");
  if (!file.empty()) {
    if (document->path.empty()) {
      return give_up(
          "names a file, but the app served this description: set app.openapi to a file");
    }
    const auto& loaded = load(*document, file);
    if (!loaded.document) return give_up(loaded.problem);
    document = loaded.document.get();
  }
  if (const auto found = at_pointer(*document, pointer)) return found;
  // Parts that are written to be bundled point into the main file as if they were in it.
  const auto bundled = file.empty() ? at_pointer(*main_, pointer) : Node();
  return bundled ? bundled : give_up("leads nowhere");
}

Node Documents::resolve(Node node) {
  for (int followed = 0; node["$ref"]; ++followed) {
    const auto reference = node["$ref"].text();
    if (followed == max_chain) {
      warn(node, reference,
           fmt::format("the $ref '{}' leads back to itself, or through more than {} others; rook "
                       "goes on without it",
                       reference, max_chain));
      return {};
    }
    node = follow(node, reference);
  }
  return node;
}

const Documents::Loaded& Documents::load(const Document& from, const std::string& file) {
  // Symbolic links are resolved first, so that none leads out of the repo.
  std::error_code error;
  const auto path = fs::weakly_canonical(from.path.parent_path() / file, error);
  const auto found = files_.find(path);
  return found != files_.end() ? found->second : files_.emplace(path, read(path)).first->second;
}

Documents::Loaded Documents::read(const fs::path& path) {
  std::error_code error;
  if (!path.empty() && !leads_into(path, root_)) {
    return {.problem = "is outside the repo, so it is not read: copy it into the repo"};
  }
  if (!fs::is_regular_file(path, error)) return {.problem = "names no file"};
  check_room(fs::file_size(path, error));
  try {
    auto source = read_source(path, max_document_bytes);
    source.name = path.lexically_relative(root_).string();
    return {.document = parse(std::move(source), path)};
  } catch (const Error& failure) {
    // Further lines quote the file, which may be any file of the repo.
    const std::string_view message = failure.what();
    return {.problem = fmt::format("cannot be read ({})", message.substr(0, message.find('\n')))};
  }
}

void Documents::check_room(std::size_t more_bytes) const {
  if (files_.size() < max_files &&
      more_bytes <= max_document_bytes - std::min(bytes_read_, max_document_bytes))
    return;
  throw Error(fmt::format("{} is too large with the files that its $refs name", main_->source.name),
              fmt::format("The limit is {} bytes, in {} files.", with_thousands(max_document_bytes),
                          with_thousands(max_files)));
}

std::unique_ptr<Document> Documents::parse(SourceFile source, const fs::path& path) {
  bytes_read_ += source.text.size();
  auto [root, doubts] = model::read_document(source);
  auto document = std::make_unique<Document>(Document{std::move(source), path, std::move(root)});
  for (const auto& [position, message, hint] : doubts) {
    const auto warning =
        fmt::format("{}:{}: {}; {}", document->source.name, position.line, message, hint);
    if (takes_warning(*document, warning)) warnings_.push_back(printable(warning));
  }
  return document;
}

bool Documents::takes_warning(const Document& document, const std::string& message) {
  return said_.emplace(&document, message).second && warnings_.size() < max_warnings;
}

void Documents::warn(const Node& at, const std::string& quote, const std::string& message) {
  if (!takes_warning(at.document(), message)) return;
  const auto& source = at.document().source;
  const auto offset = source.text.find(quote);
  const auto line =
      offset == std::string::npos ? "" : fmt::format(":{}", source.position_at(offset).line);
  warnings_.push_back(printable(fmt::format("{}{}: {}", source.name, line, message)));
}

std::vector<std::string> Documents::warnings() const {
  auto warnings = warnings_;
  if (said_.size() > warnings.size()) {
    warnings.push_back("and " + counted(said_.size() - warnings.size(), "more warning"));
  }
  return warnings;
}

}  // namespace rook::openapi
