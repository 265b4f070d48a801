#include "rook/model/draft.h"
#include "rook/model/load.h"
#include "write/outline.h"
#include "write/yaml_text.h"

namespace rook::model {

std::string write_model(const Draft& draft) {
  std::string text = write::comment(draft.comment, 0) + "version: 1\n";
  for (const write::Section& section : write::outline(draft)) {
    if (!section.parts.empty()) {
      text += "\n" + write::lines_of(section);
    } else if (section.key == "actions") {
      text += "\nactions: {}\n";
    } else if (!section.comment.empty()) {
      text += "\n" + write::comment(section.comment, 0);
    }
  }
  return text;
}

Model load_draft(const Draft& draft) {
  return parse_model({"the proposed model", write_model(draft)});
}

}  // namespace rook::model
